from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.db import connection

from config.management.site_command import SiteCommand, progress_bar
from config.operations import CannotRestore, Progress, automatic_backups, backups, own_tables, ownership, rotation
from config.operations.automatic_backups import Taken
from config.setup.site_user import as_caller


class Command(SiteCommand):
    help = "Write the whole site, as of one moment, to a file. It may be running. The file holds its secrets too."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file",
            nargs="?",
            type=Path,
            metavar="FILE",
            help="an earlier backup of this site is replaced (default: a new file in the data folder's backups/, "
            f"where {rotation.DAYS} daily and {rotation.WEEKS} weekly ones are kept)",
        )

    def handle(self, *args: Any, file: Path | None, **options: Any) -> None:
        self.require_site(up_to_date=False)
        target = file or f"a backup in {automatic_backups.folder()}"
        try:
            with progress_bar("Backing up", "rows") as advance:
                taken = _write_to(file, advance) if file else automatic_backups.take(rotation.DAILY, advance)
        except OSError as error:
            raise CommandError(f"Cannot write {target}: {error.strerror}") from None
        except CannotRestore as error:
            raise CommandError(f"Cannot write {target}: when read back, {error}. Earlier backups are kept.") from None
        self.stdout.write(f"Wrote {taken.rows} rows to {taken.path}, from {ownership.describe(connection)}.")
        for path in taken.deleted:
            self.stdout.write(f"Deleted the older backup {path.name}.")
        if others := own_tables.operator_tables():
            self.stdout.write(f"These tables are not this version's, and were left out: {', '.join(others)}.")
        if columns := own_tables.added_columns():
            self.stdout.write(f"These columns are not this version's, and were left out: {', '.join(columns)}.")


def _write_to(file: Path, on_progress: Progress) -> Taken:
    with as_caller():
        if file.exists() and not (file.is_file() and (not file.stat().st_size or backups.is_of_this_site(file))):
            raise CommandError(f"{file} exists, and is not a backup of this site. Choose another name.")
    return Taken(file, backups.write(file, on_progress, rights=as_caller), deleted=[])
