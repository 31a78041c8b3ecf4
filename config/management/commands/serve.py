import ipaddress
import os
import socket
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError, connection

from config import static_files
from duels.services.outages import give_back_outage

BACKLOG = 2048


class Command(BaseCommand):
    help = "Bring the database up to date and serve the site, until SIGTERM or Ctrl-C."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="address to listen on (default: %(default)s)")
        parser.add_argument("--port", type=int, default=8000, help="0 picks a free one (default: %(default)s)")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        listener = _listen(host, port)
        _prepare()
        name = f"[{host}]" if ":" in host else host
        settings.ALLOWED_HOSTS.append("*" if _is_every_address(listener) else name)

        address = f"http://{name}:{listener.getsockname()[1]}"
        settings.PUBLIC_URL = settings.PUBLIC_URL or address

        def announce() -> None:
            self.stdout.write(f"Duelo is running at {address}/")
            self.stdout.flush()

        from config import server  # importing Daphne installs its event loop

        server.run(listener, announce)


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise CommandError(f"--port must be from 0 to 65535, not {port}.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=BACKLOG)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise CommandError(
            f"Cannot listen on {host}:{port} ({cause}). Choose another with --port, or `make run PORT=8001`."
        ) from None


def _is_every_address(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_unspecified


def _prepare() -> None:
    try:
        call_command("migrate", interactive=False, verbosity=0)
        static_files.collect()
        give_back_outage()
    except DatabaseError as error:
        raise CommandError(f"Cannot use the database: {' '.join(str(error).split())}") from None
    except OSError as error:
        raise CommandError(f"Cannot write to the data folder {settings.DATA_DIR}: {error}") from None
    connection.close()
