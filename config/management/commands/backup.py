from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.db import connection

from config.management.site_command import SiteCommand, progress_bar
from config.operations import backups, own_tables, ownership


class Command(SiteCommand):
    help = "Write the whole site, as of one moment, to a file. It may be running. The file holds its secrets too."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="an earlier backup of this site is replaced")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        self.require_site(up_to_date=False)
        if file.exists() and not (file.is_file() and (not file.stat().st_size or backups.is_of_this_site(file))):
            raise CommandError(f"{file} exists, and is not a backup of this site. Choose another name.")
        try:
            with progress_bar("Backing up", "rows") as advance:
                rows = backups.write(file, advance)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}") from None
        self.stdout.write(f"Wrote {rows} rows to {file}, from {ownership.describe(connection)}.")
        if others := own_tables.operator_tables():
            self.stdout.write(f"These tables are not this version's, and were left out: {', '.join(others)}.")
        if columns := own_tables.added_columns():
            self.stdout.write(f"These columns are not this version's, and were left out: {', '.join(columns)}.")
