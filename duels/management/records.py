"""What the commands that read records share."""

import json
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from duels.rules.record import MAX_BYTES, BadRecord, Record, read_record


class RecordCommand(BaseCommand):
    """Reports on each good record, names the cause for each bad one, and exits 1 if there was any."""

    requires_system_checks: list[str] = []

    def as_text(self, record: Record) -> str:
        raise NotImplementedError

    def as_json(self, record: Record) -> dict[str, Any]:
        return {"seats": [{"player": seat.player, "total": seat.card.total} for seat in record.seats]}

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="a duel's record.json")
        parser.add_argument("--json", action="store_true", help="print one line of JSON for each record")

    def handle(self, *args: Any, files: list[Path], **options: Any) -> None:
        all_good = True
        for path in files:
            try:
                record = _read(path)
            except BadRecord as error:
                self.stderr.write(printable(f"{path}: {error}"))
                all_good = False
                continue
            if options["json"]:
                self.stdout.write(json.dumps(self.as_json(record)))
            else:
                self.stdout.write(f"{printable(str(path))}\n{self.as_text(record)}\n\n")
        if not all_good:
            raise SystemExit(1)


def printable(text: str) -> str:
    """A file's text must not be able to steer the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def _read(path: Path) -> Record:
    try:
        with path.open("rb") as file:
            return read_record(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise BadRecord(f"cannot be read ({error.strerror})") from None
