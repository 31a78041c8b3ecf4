"""What `install` tells the operator: what would keep the service from starting, and what to do next."""

import stat
import sys
from pathlib import Path

from config.operations.install.changes import text_of
from config.operations.install.layout import Layout, shipped
from config.setup import settings_file

# The units' ProtectHome and PrivateTmp hide these from the service.
_HIDDEN = [Path(name) for name in ("/home", "/root", "/run/user", "/tmp", "/var/tmp")]


def why_out_of_reach(program: Path) -> str | None:
    """Why the service's user could not run this program, or the Python under it."""
    for path in (program, Path(sys.executable).resolve()):
        if hidden := next((each for each in _HIDDEN if path.is_relative_to(each)), None):
            return f"{path} is in {hidden}, which systemd hides from the service"
        if closed := next((each for each in (path, *path.parents) if not each.stat().st_mode & stat.S_IXOTH), None):
            return f"{closed} is closed to other users, such as the service's (`chmod -R o+rX` opens it)"
    return None


def warnings(layout: Layout, earlier_url: str) -> list[str]:
    """What the operator must still mend by hand, once the files are written."""
    found = []
    try:
        settings_file.parse(layout.settings_path.read_bytes())
    except ValueError as error:
        found.append(f"Mend {layout.settings_path}: {error}.")
    caddyfile = text_of(layout.caddyfile)
    if layout.proxy == "caddy" and not ("duelo.caddy" in caddyfile and "request delete" in caddyfile):
        found.append(
            f"{layout.caddyfile} was left as it is. Add the following to it. "
            f"The `log` belongs in its global options, which are the block at its top.\n\n{shipped('Caddyfile')}"
        )
    if earlier_url not in ("", layout.current_setting("DUELO_PUBLIC_URL")):
        found.append(f"The site was at {earlier_url}. If it has moved for good, run `duelo adopt_address` first.")
    return found


def next_commands(layout: Layout) -> list[str]:
    duelo = "duelo" if layout.root == Path("/") else str(layout.program)
    if settings_file.default_path() != layout.settings_path:
        duelo = f"DUELO_SETTINGS_FILE={layout.settings_path} {duelo}"
    if layout.root != Path("/"):  # This machine's systemd does not look there, so the site is started by hand.
        proxy = [f"caddy run --config {layout.caddyfile}"] if layout.proxy == "caddy" else []
        return [f"{duelo} serve --port {layout.port}", *proxy, f"{duelo} check --deploy"]
    commands = [
        "systemd-sysusers",
        "systemctl daemon-reload",
        "systemctl enable duelo duelo-backup.timer",
        "systemctl restart duelo duelo-backup.timer",
    ]
    if layout.proxy == "nginx" and not Path("/etc/letsencrypt/live", layout.host).exists():
        hooks = "--pre-hook 'systemctl stop nginx' --post-hook 'systemctl start nginx'"
        commands.append(f"certbot certonly --standalone --domain {layout.host} {hooks}")
    return [*commands, f"systemctl reload-or-restart {layout.proxy}", f"{duelo} check --deploy"]
