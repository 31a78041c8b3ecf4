import io
from ipaddress import ip_address
from typing import Any

import qrcode
from django.conf import settings
from django.core.management.base import CommandError, CommandParser
from django.db import connection

from config.locale.catalogues import compile_catalogues
from config.management.site_command import SiteCommand
from config.operations import copies
from config.server import before_serving, open_files, serve
from config.server.workers import listen, supervise
from config.setup import environment, static_files
from config.web.addresses import hosts_for_others, url_host

MOST_WORKERS = 64


class Command(SiteCommand):
    help = "Bring the database up to date and serve the site, until SIGTERM or Ctrl-C."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="address to listen on (default: %(default)s)")
        parser.add_argument("--port", type=int, default=8000, help="0 picks a free one (default: %(default)s)")
        parser.add_argument("--workers", type=int, default=1, help="more than one needs REDIS_URL (default: 1)")

    def handle(self, *args: Any, host: str, port: int, workers: int, **options: Any) -> None:
        if settings.DEBUG:
            raise CommandError("These settings turn DEBUG on, whose pages show seeds. Use `runserver` for that.")
        if not 1 <= workers <= MOST_WORKERS:
            raise CommandError(f"--workers must be from 1 to {MOST_WORKERS}, not {workers}.")
        if workers > 1 and not settings.REDIS_URL:
            raise CommandError("Several workers need REDIS_URL: they share moves, presence and limits through Redis.")
        open_files.raise_limit()
        listeners = listen(host, port, workers)
        for name in environment.UNKNOWN:
            self.stderr.write(f"{name} is not a setting, and is ignored.")
        compile_catalogues()
        self.set_up_site()
        copies.check_address()
        static_files.collect()
        before_serving.send(self)
        connection.close()

        bound, port = listeners[0].getsockname()[:2]
        address = f"http://{url_host(host)}:{port}"

        def announce() -> None:
            public = f", for {settings.PUBLIC_URL}/" if settings.PUBLIC_URL not in ("", address) else ""
            self.stdout.write(f"Duelo is running at {address}/{public}{_for_phones(bound, port)}")
            self.stdout.flush()

        if workers > 1:
            supervise(listeners, announce, host)
        else:
            serve(listeners[0], announce, host)


def _for_phones(bound: str, port: int) -> str:
    if settings.PUBLIC_URL or ip_address(bound).is_loopback:
        return ""
    addresses = [f"http://{host}:{port}/" for host in hosts_for_others(bound)]
    if not addresses:
        return "\nThis computer is on no network, so no phone can reach it yet."
    code, drawing = qrcode.QRCode(border=2), io.StringIO()
    code.add_data(addresses[0])
    code.print_ascii(drawing, invert=True)
    return "\n  ".join(["\nPhones on the same network open:", *addresses]) + f"\n{drawing.getvalue()}"
