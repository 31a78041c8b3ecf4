"""The configuration in docs/deploy, with only its name, ports and certificate changed."""

import subprocess

import pytest

from tests.browser.visitor import Visitor
from tests.support.server import ROOT, Server, own_site
from tests.support.services import free_port, is_listening, program, wait_for


class Front:
    def __init__(self):
        self.port = free_port()
        self.url = f"https://localhost:{self.port}"


@pytest.fixture
def front(tmp_path):
    nginx, front = program("nginx", "/usr/sbin"), Front()
    certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout privkey.pem -out fullchain.pem"
    subprocess.run([program("openssl"), *certificate.split()], cwd=tmp_path, check=True, capture_output=True)
    with Server(**own_site(tmp_path / "site", DUELO_PUBLIC_URL=front.url, DUELO_PROXIES="127.0.0.1")) as server:
        site = (ROOT / "docs/deploy/nginx.conf").read_text()
        for old, new in {
            "/etc/letsencrypt/live/duelo.example.org": tmp_path,
            "duelo.example.org": "localhost",
            "listen 80": f"listen 127.0.0.1:{free_port()}",
            "listen 443": f"listen 127.0.0.1:{front.port}",
            ":8000": f":{server.port}",
        }.items():
            site = site.replace(old, str(new))
        folders = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        whole = f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {folders}\n{site} }}"
        (tmp_path / "nginx.conf").write_text(whole)
        with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as process:
            wait_for(lambda: is_listening(front.port))
            yield front
            process.terminate()


def test_a_round_is_played_over_tls(front, browser):
    me = Visitor(browser, front, ignore_https_errors=True)
    sockets = []
    me.page.on("websocket", lambda socket: sockets.append(socket.url))
    me.go("/accounts/signup/").sign_up("Segura")
    me.page.wait_for_function("() => navigator.serviceWorker.controller")
    me.new_game()
    me.roll()
    me.score("chance")
    assert (sockets[-1].startswith("wss://"), me.total() >= 5, me.errors) == (True, True, [])
    assert {cookie["name"] for cookie in me.context.cookies() if cookie["secure"]} >= {"sessionid", "csrftoken"}
