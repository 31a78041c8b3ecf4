"""The base of `replay` and `review`, the commands that read records of duels from files."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from config.management.site_command import quiet_if_the_reader_quits
from duels.rules.record import BadRecord, NoRecord, Record, read_record
from duels.rules.record_files import entries


class RecordCommand(BaseCommand):
    """Reports on each good record, names the cause for each bad one, and exits 1 if there was any.

    A duel that has no record is mentioned on standard error, but is no failure.
    """

    requires_system_checks: list[str] = []

    def as_text(self, record: Record) -> str:
        raise NotImplementedError

    def as_json(self, record: Record) -> dict[str, Any]:
        return {"seats": [{"player": seat.player, "total": seat.card.total} for seat in record.seats]}

    def add_arguments(self, parser: CommandParser) -> None:
        formats = "a record.json, one record a line, or the download of a player's data"
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help=formats)
        parser.add_argument("--json", action="store_true", help="print one line of JSON for each record")

    def handle(self, *args: Any, files: list[Path], **options: Any) -> None:
        all_good = True
        with quiet_if_the_reader_quits():
            for path in files:
                for place, outcome in _read(path):
                    all_good &= isinstance(outcome, Record | NoRecord)
                    self._report(place, outcome, options["json"])
        if not all_good:
            raise SystemExit(1)

    def _report(self, place: str, outcome: Record | BadRecord, as_json: bool) -> None:
        if isinstance(outcome, BadRecord):
            plain = str if isinstance(outcome, NoRecord) else None  # `str` keeps Django from printing it in red.
            self.stderr.write(printable(f"{place}: {outcome}"), style_func=plain)
        elif as_json:
            self.stdout.write(json.dumps(self.as_json(outcome)))
        else:
            self.stdout.write(f"{printable(place)}\n{self.as_text(outcome)}\n\n")
        self.stdout.flush()


def printable(text: str) -> str:
    """Replaces control characters, so that text from a file cannot send commands to the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def _read(path: Path) -> Iterator[tuple[str, Record | BadRecord]]:
    """Yields the location of each record in the file, with the record or with what is wrong with it."""
    try:
        with path.open("rb") as file:
            # The API sends an empty file for a player without duels. An empty .json file, however, is damaged.
            if path.suffix != ".json" and not file.peek():
                raise NoRecord("nothing to check: the file is empty")
            for place, content in entries(file):
                yield (f"{path}, {place}" if place else str(path)), _checked(content)
    except OSError as error:
        yield str(path), BadRecord(f"cannot be read ({error.strerror})")
    except BadRecord as error:
        yield str(path), error


def _checked(content: bytes) -> Record | BadRecord:
    try:
        return read_record(content)
    except BadRecord as error:
        return error
