"""All the public duels of a period, for `manage.py export`. Only one batch of them is ever in memory."""

import csv
import hmac
import json
import secrets
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TextIO

from babel import Locale
from django.db.models import Q, QuerySet

from accounts.players.spreadsheets import as_text
from duels.kinds import all_kinds
from duels.models import SEPARATOR, Duel, Side, Status
from duels.records.writing import RecordJson, records_of, with_names

_BATCH = 500
_OF_THE_DUEL = [
    "id",
    "ended_at",
    "kind",
    "rated",
    "annulled",
    "blind",
    "clock",
    "bonus_from",
    "jokers",
    "commitment",
    "seed",
]
_OF_A_SEAT = ["player", "bot", "strength", "total", "moves"]
COLUMNS = [*_OF_THE_DUEL, *(f"{side}_{column}" for side in Side for column in _OF_A_SEAT)]
_ENGLISH = Locale("en")


def finished_in(period: Q) -> QuerySet[Duel]:
    """The oldest come first. Those whose dice are still sealed are among them, but get no record."""
    kinds = [kind.name for kind in all_kinds().values() if kind.is_exported]
    return with_names().filter(period, status=Status.FINISHED, kind__in=kinds).order_by("ended_at", "pk")


def batches_of_records(duels: QuerySet[Duel], has_names: bool) -> Iterator[tuple[int, list[RecordJson]]]:
    """Yields how many duels were read, and the records of those that have one."""
    rows, key = duels.iterator(_BATCH), secrets.token_bytes()
    while batch := list(islice(rows, _BATCH)):
        records = records_of(batch)
        for duel in batch:
            if not has_names and duel.pk in records:
                _remove_names(duel, records[duel.pk], key)
        yield len(batch), list(records.values())


def _remove_names(duel: Duel, record: RecordJson, key: bytes) -> None:
    """A player gets the same alias all through one export. The id goes too, since it opens a page with the names."""
    del record["id"]
    for seat, recorded in zip(duel.seats, record["seats"], strict=True):
        if not (seat.player and seat.player.is_site_bot):
            recorded["player"] = f"Player {hmac.digest(key, str(seat.player_id).encode(), 'sha256').hex()[:12]}"


def write_lines(records: Iterable[RecordJson], file: TextIO) -> None:
    for record in records:
        file.write(json.dumps(record) + "\n")


def write_csv(records: Iterable[RecordJson], file: TextIO) -> None:
    file.write("\ufeff")  # Without a byte order mark, Excel does not read it as UTF-8.
    writer = csv.writer(file)
    writer.writerow(COLUMNS)
    writer.writerows(map(_row, records))


def _row(record: RecordJson) -> list[object]:
    fields = {"blind": False, **record, **record["rules"], "id": as_text(record.get("id", ""), _ENGLISH)}
    row = [fields[column] for column in _OF_THE_DUEL]
    for seat in record["seats"]:
        cells = seat | {"player": as_text(seat["player"], _ENGLISH), "moves": SEPARATOR.join(seat["moves"])}
        row += [cells[column] for column in _OF_A_SEAT]
    return [str(cell).lower() if isinstance(cell, bool) else cell for cell in row]
