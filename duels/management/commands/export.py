import io
import sys
from argparse import ArgumentTypeError
from collections.abc import Iterator
from datetime import date
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.db.models import QuerySet

from config.management.site_command import SiteCommand, progress_bar, quiet_if_the_reader_quits
from config.operations import database
from duels.models import Duel
from duels.records import export
from duels.records.period import ended_in, parse_date
from duels.records.writing import RecordJson

_WRITERS = {"jsonl": export.write_lines, "csv": export.write_csv}


def _date(text: str) -> date:
    try:
        return parse_date(text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a date, written as YYYY-MM-DD") from None


class Command(SiteCommand):
    help = "Write the site's public finished duels to standard output, the oldest first. The site may be running."
    requires_system_checks: list[str] = []  # They would load every page's code, which slows the start.

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--since", type=_date, metavar="DATE", help="the first date, as YYYY-MM-DD in UTC")
        parser.add_argument("--until", type=_date, metavar="DATE", help="the last date, which is included")
        parser.add_argument(
            "--format", choices=_WRITERS, default="jsonl", help="a record on each line (default), or CSV"
        )
        parser.add_argument(
            "--no-names", action="store_true", help="give players aliases, and leave out the duels' ids"
        )

    def handle(self, *args: Any, since: date | None, until: date | None, **options: Any) -> None:
        try:
            duels = export.finished_in(ended_in(since, until))
        except ValueError:
            raise CommandError("--since is after --until.") from None
        self.require_site()
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        self.stdout.ending = ""
        try:
            with quiet_if_the_reader_quits(), database.snapshot():
                _WRITERS[options["format"]](self._records(duels, not options["no_names"]), self.stdout)  # type: ignore[arg-type]
                self.stdout.flush()
        except OSError as error:
            raise CommandError(f"Cannot write the duels: {error.strerror}.") from None
        self.stderr.write(f"Duels written: {self.written}.", style_func=str)
        if left_out := self.total - self.written:
            why = "They are sealed daily cards, except any that an error above names as damaged."
            self.stderr.write(f"Duels left out: {left_out}. {why}", style_func=str)

    def _records(self, duels: QuerySet[Duel], has_names: bool) -> Iterator[RecordJson]:
        self.total, self.written = duels.count(), 0
        with progress_bar("Exporting", "duels") as advance:
            for read, records in export.batches_of_records(duels, has_names):
                yield from records
                self.written += len(records)
                advance(read, self.total)
