import time
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from accounts.models import User
from config.management.site_command import SiteCommand, progress_bar
from config.operations import backups, database, status
from duels.models import Pulse

SECONDS_TO_WATCH = 2.5


class Command(SiteCommand):
    help = "Fill an empty site from a backup. If the file is damaged, nothing changes."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="a file that `backup` wrote")
        parser.add_argument("--force", action="store_true", help="replace a site that has players")

    def handle(self, *args: Any, file: Path, force: bool, **options: Any) -> None:
        try:
            backups.check(file)
            with _making_way(force), progress_bar("Restoring", "rows") as advance:
                rows = backups.restore(file, advance)
        except backups.BadBackup as error:
            raise CommandError(f"Cannot restore {file}: {error}. Nothing was changed.") from None
        database.adopt_site_key()
        self.stdout.write(f"Restored {rows} rows. `audit` checks them, and `serve` gives every clock its time back.")


def _making_way(force: bool) -> AbstractContextManager[None]:
    if database.is_damaged():
        if not force:
            raise CommandError("This site's database is damaged. To set it aside and replace it, add --force.")
        return database.set_aside()
    if database.exists():
        if User.objects.exists() and not force:
            raise CommandError("This site has players. To replace all of it, add --force.")
        if _is_running():
            raise CommandError("A server is running on this site. Stop it first.")
    return nullcontext()


def _is_running() -> bool:
    if not status.is_served():
        return False
    last_alive = Pulse.objects.get().last_alive
    time.sleep(SECONDS_TO_WATCH)  # or it may only just have stopped
    return Pulse.objects.get().last_alive != last_alive
