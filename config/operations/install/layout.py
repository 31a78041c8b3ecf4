"""The files of one installation, made from those in docs/deploy."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.template.loader import render_to_string

from config.locale.catalogues import compile_catalogues
from config.operations.install import answers
from config.operations.install.changes import Change, Link, text_of
from config.setup import settings_file

DEFAULT_PORT = 8000
DATA_FOLDER = Path("var/lib/duelo")
NGINX_FILE = Path("etc/nginx/conf.d/duelo.conf")
UNITS = ["duelo.service", "duelo-backup.service", "duelo-backup.timer"]

_HEADING = "# Duelo's settings. After a change, run `systemctl restart duelo`."
_DEBIANS_CADDYFILE = ":80 { root * /usr/share/caddy file_server }"  # without its comments


def shipped(name: str) -> str:
    return Path(settings.ASSETS_DIR, "docs/deploy", name).read_text(encoding="utf-8")


class ServeOptions(NamedTuple):
    port: int
    others: str  # such as " --workers 4"


def serve_options_under(root: Path) -> ServeOptions:
    """What the service that is there now passes to `serve`, so that a second `install` keeps it."""
    command = re.search(
        r"(?m)^ExecStart=\S+ serve( .*[^\s\\])?\s*$", text_of(root / "etc/systemd/system/duelo.service")
    )
    options = (command and command[1]) or ""
    port = re.search(r" +--port[ =](\d+)", options)
    return ServeOptions(int(port[1]), options.replace(port[0], "")) if port else ServeOptions(DEFAULT_PORT, options)


@dataclass(frozen=True)
class Layout:
    root: Path
    program: Path
    domain: str
    contact: str
    operator: str | None
    port: int
    proxy: str
    serve_options: str = ""

    @property
    def settings_path(self) -> Path:
        return self.root / settings_file.PLACE

    @property
    def caddyfile(self) -> Path:
        return self.root / "etc/caddy/Caddyfile"

    @property
    def host(self) -> str:
        return self.domain.partition(":")[0]

    def changes(self) -> list[Change]:
        return [
            Change(self.settings_path, self._settings(), mode=0o600),
            Change(self.root / "etc/sysusers.d/duelo.conf", self._filled("sysusers.conf")),
            *(Change(self.root / "etc/systemd/system" / name, self._filled(name)) for name in UNITS),
            Link(self.root / "usr/local/bin/duelo", str(self.program)),
            *(self._caddy() if self.proxy == "caddy" else [Change(self.root / NGINX_FILE, self._filled("nginx.conf"))]),
        ]

    def current_setting(self, name: str) -> str:
        """Its value in the file that is there now. Each line is read alone, so that a broken one hides no other."""
        values: dict[str, str] = {}
        for line in self._current_lines():
            with suppress(ValueError):
                values |= settings_file.parse(line.encode())
        return values.get(name, "")

    def has_own_caddyfile(self) -> bool:
        """Whether the Caddyfile holds anything of the operator's. If so, it is never replaced."""
        return _directives(text_of(self.caddyfile)) not in ("", _DEBIANS_CADDYFILE, _directives(shipped("Caddyfile")))

    def _current_lines(self) -> list[str]:
        text = text_of(self.settings_path).removeprefix("\ufeff")
        return text.removesuffix("\n").split("\n") if text else [_HEADING]

    def _settings(self) -> str:
        """The present file, with the answers put in. Every other line stays as it is."""
        lines = self._current_lines()
        given = {"DUELO_PUBLIC_URL": f"https://{self.domain}", "DUELO_CONTACT": self.contact}
        given |= {"DUELO_OPERATOR": self.operator} if self.operator else {}
        defaults = {"DUELO_DATA_DIR": str(self.root / DATA_FOLDER), "DUELO_PROXIES": "127.0.0.1"}
        for name, value in (defaults | given).items():
            places = [at for at, line in enumerate(lines) if re.match(rf"\s*(export\s+)?{name}\s*=", line)]
            if not places:
                lines.append(settings_file.line_for(name, value))
            elif name in given and self.current_setting(name) != value:
                for at in places:
                    lines[at] = settings_file.line_for(name, value)
        return "\n".join(lines) + "\n"

    def _caddy(self) -> list[Change]:
        site = self._filled("duelo.caddy").replace("OFFLINE_PAGE", _offline_page())
        main = [] if self.has_own_caddyfile() else [Change(self.caddyfile, shipped("Caddyfile"))]
        return [Change(self.caddyfile.with_name("duelo.caddy"), site), *main]

    def _filled(self, name: str) -> str:
        """The shipped files work as they are for the usual paths and port, so it is those that are replaced."""
        data = answers.plain_path(Path(self.current_setting("DUELO_DATA_DIR") or self.root / DATA_FOLDER))
        replacements = {
            "/opt/duelo/bin/duelo serve": f"{self.program} serve"
            + f" --port {self.port}" * (self.port != DEFAULT_PORT)
            + self.serve_options,
            "/opt/duelo/bin/duelo": str(self.program),
            "/etc/duelo.env": str(self.settings_path),
            "/var/lib/duelo": str(data),
            "127.0.0.1:8000": f"127.0.0.1:{self.port}",
            "duelo.example.org": self.domain if name.endswith(".caddy") else self.host,
        }
        if data != "/" / DATA_FOLDER:  # systemd makes only the usual folder writable by itself.
            replacements["ProtectSystem=strict"] = f"ProtectSystem=strict\nReadWritePaths={data}"
        if public_port := self.domain.partition(":")[2]:
            replacements |= {"listen 443": f"listen {public_port}", "https://$host": f"https://$host:{public_port}"}
        return re.sub("|".join(map(re.escape, replacements)), lambda found: replacements[found[0]], shipped(name))


def _directives(caddyfile: str) -> str:
    return " ".join(re.sub(r"(?m)^\s*#.*", "", caddyfile).split())


def _offline_page() -> str:
    compile_catalogues()
    page = render_to_string("offline.html", {"languages": ["es", "en"], "method": "{method}"})
    return " ".join(re.sub(r"(?m)^\s*// .*", "", page).split())  # It is put on one line, so its comments must go.
