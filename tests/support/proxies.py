"""Caddy and nginx on loopback, from the files that `duelo install` has written for `localhost:PORT` under a root."""

import ssl
import subprocess

from tests.support.services import free_port, is_listening, program, wait_for


class _Proxy:
    def __init__(self, root, port):
        self.root, self.port, self.url = root, port, f"https://localhost:{port}"
        self._folder = root / "proxy"
        self._folder.mkdir()

    @property
    def log(self):
        return (self._folder / "log").read_text()

    def __enter__(self):
        command = self._prepare()
        env = dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(self._folder))
        with (self._folder / "log").open("w") as log:
            self.process = subprocess.Popen(command, env=env, cwd=self._folder, stdout=log, stderr=log)
        try:
            wait_for(lambda: self.process.poll() is not None or self._is_ready(), 60)
            assert self.process.poll() is None, self.log
        except BaseException:
            self.process.kill()
            raise
        self.trust = ssl.create_default_context(cafile=self._folder / self.AUTHORITY)
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()

    def _is_ready(self):
        return is_listening(self.port)


class Caddy(_Proxy):
    """It signs its own certificate, and neither asks an authority nor installs itself as one."""

    AUTHORITY = "caddy/pki/authorities/local/root.crt"

    def _prepare(self):
        main, site = self.root / "etc/caddy/Caddyfile", self.root / "etc/caddy/duelo.caddy"
        options = "admin off\nskip_install_trust\nlocal_certs\nauto_https disable_redirects\n"
        options += "debug\n"  # Versions differ in the level at which they log a failed request.
        main.write_text(main.read_text().replace("{\n", "{\n" + options, 1))
        opening = f"\nlocalhost:{self.port} {{\n"
        assert opening in site.read_text()
        site.write_text(site.read_text().replace(opening, f"{opening}tls internal\nbind 127.0.0.1\n"))
        return [program("caddy"), "run", "--config", main]

    def _is_ready(self):
        return "certificate obtained successfully" in self.log and is_listening(self.port)


class Nginx(_Proxy):
    AUTHORITY = "fullchain.pem"

    def _prepare(self):
        request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"
        request += " -keyout privkey.pem -out fullchain.pem"
        subprocess.run([program("openssl"), *request.split()], cwd=self._folder, check=True, capture_output=True)
        site = (self.root / "etc/nginx/conf.d/duelo.conf").read_text()
        for old, new in {
            "/etc/letsencrypt/live/localhost": self._folder,
            "listen 80;": f"listen 127.0.0.1:{free_port()};",
            f"listen {self.port} ": f"listen 127.0.0.1:{self.port} ",
        }.items():
            assert old in site
            site = site.replace(old, str(new))
        folders = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        whole = f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {folders}\n{site} }}"
        (self._folder / "nginx.conf").write_text(whole)
        return [program("nginx", "/usr/sbin"), "-p", self._folder, "-c", "nginx.conf", "-e", "stderr"]
