import time
from contextlib import AbstractContextManager, nullcontext
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.contrib.auth import get_user_model
from django.core.management.base import CommandError, CommandParser
from django.db import connection
from django.utils import timezone

from config.management.site_command import SiteCommand, progress_bar
from config.models import SHORTEST_OUTAGE, SiteAddress
from config.operations import CannotRestore, backups, copies, database, own_tables, ownership, status
from config.setup.site_user import as_caller, as_site

SECONDS_TO_WATCH = 2.5
_SECONDS_BETWEEN_CHECKS = 0.1


class Command(SiteCommand):
    help = "Fill an empty site from a backup. If the file is damaged, nothing changes."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="a file that `backup` wrote")
        parser.add_argument("--force", action="store_true", help="replace a site that has players")

    def handle(self, *args: Any, file: Path, force: bool, **options: Any) -> None:
        try:
            with as_caller(), file.open("rb") as backup, as_site():
                backups.check(backup)
                with _prepare_target(force), progress_bar("Restoring", "rows") as advance:
                    rows = backups.restore(backup, advance)
        except CannotRestore as error:
            raise CommandError(f"Cannot restore {file}: {error}. Nothing was changed.") from None
        database.adopt_site_key()
        copies.record_restore()
        self.stdout.write(f"Restored {rows} rows into {ownership.describe(connection)}.")
        if others := own_tables.operator_tables():
            self.stdout.write(f"These tables are not Duelo's, and were left as they were: {', '.join(others)}.")
        if SiteAddress.objects.filter(host="").exists():
            self.stdout.write(
                "This backup does not say at which address it was served. To try it without sending anything to its "
                "players, serve it without DUELO_PUBLIC_URL."
            )
        self.stdout.write("`audit` checks them, and `serve` gives every clock its time back.")


def _prepare_target(force: bool) -> AbstractContextManager[None]:
    if database.is_damaged():
        if not force:
            raise CommandError("This site's database is damaged. To set it aside and replace it, add --force.")
        return database.set_aside()
    if database.exists():
        if unknown := own_tables.unknown_migrations():
            app, name = unknown[0]
            raise CommandError(
                f"This database has the migration {app}.{name}, of a later version or of another project. "
                "Restore into an empty one."
            )
        if get_user_model().objects.exists() and not force:
            raise CommandError("This site has players. To replace all of it, add --force.")
        if _server_is_running():
            raise CommandError("A server is running on this site. Stop it first.")
    return nullcontext()


def _server_is_running() -> bool:
    """Watches whether the heartbeat changes. Its value proves nothing, since the server's clock may differ."""
    before = status.last_heartbeat()
    if before is None:
        return False
    ahead = before - timezone.now()  # After a small jump backwards, a server waits for the clock to catch up.
    extra = ahead.total_seconds() if timedelta(0) < ahead < SHORTEST_OUTAGE else 0
    deadline = time.monotonic() + SECONDS_TO_WATCH + extra
    while time.monotonic() < deadline:
        time.sleep(_SECONDS_BETWEEN_CHECKS)
        if status.last_heartbeat() != before:
            return True
    return False
