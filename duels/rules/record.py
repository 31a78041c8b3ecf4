"""The record of a finished duel: writing it, and checking one that is read back."""

import json
import math
import re
from dataclasses import dataclass
from typing import Any, TypeVar

from charset_normalizer import from_bytes

from duels.rules.card import BONUS_CHOICES, JOKER_CHOICES, Card, Rules
from duels.rules.dice import commitment_of
from duels.rules.errors import IllegalMove, MalformedMove
from duels.rules.moves import Move, parse_move

FORMAT = 1
MAX_BYTES = 1_000_000

# Editors on Windows save UTF-8 with a byte order mark, UTF-16, or the Western code page.
_ENCODINGS = ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_ONE_A_LINE = "several records need one line each, as `jq -c` writes them"
_WHY_NO_RECORD = {
    "finished": "its dice were still sealed, or the site could not read it",
    "void": "the duel is void",
    "gone": "the table was withdrawn",
}

T = TypeVar("T")
_KINDS = {dict: "an object", list: "a list", str: "text", int: "a whole number"}


class BadRecord(ValueError):
    """A record that cannot be read or does not add up. The message gives the cause."""


class NoRecord(BadRecord):
    """There is nothing to check, and nothing is wrong: a player's data also lists duels that have no record."""


@dataclass(frozen=True, slots=True)
class RecordedSeat:
    player: str
    moves: tuple[Move, ...]
    card: Card


@dataclass(frozen=True, slots=True)
class Record:
    rules: Rules
    seed: bytes
    seats: tuple[RecordedSeat, ...]
    blind: bool = False
    solo: bool = False  # The second seat only sets a par, as in the daily duel.


def fields_of(rules: Rules, seed: bytes, seats: list[dict[str, Any]]) -> dict[str, Any]:
    """The part of a record that `read_record` checks. Each seat needs `player`, `moves` and `total`."""
    return {
        "format": FORMAT,
        "rules": {"bonus_from": rules.bonus_from, "jokers": rules.jokers},
        "commitment": commitment_of(seed),
        "seed": seed.hex(),
        "seats": seats,
    }


def read_record(content: bytes) -> Record:
    """Check a record's commitment, every move and both totals."""
    fields = _load(content)
    if isinstance(fields, list):
        raise BadRecord(f"the record must be a JSON object, not a list; {_ONE_A_LINE}")
    if isinstance(fields, dict) and is_without_record(fields):
        why = _WHY_NO_RECORD.get(str(fields["status"]), "the duel is not over")
        raise NoRecord(f"nothing to check in {str(fields['id'])[:40]!r}: {why}")
    if _field(fields, "format", int) != FORMAT:
        raise BadRecord(f"'format' is not {FORMAT}, the only one that this version reads")
    rules = _rules(_field(fields, "rules", dict))
    seed = _hex(fields, "seed")
    if _hex(fields, "commitment").hex() != commitment_of(seed):
        raise BadRecord("the commitment is not the SHA-256 of the seed")
    seats = _field(fields, "seats", list)
    if len(seats) != 2:
        raise BadRecord(f"a duel has 2 seats, not {len(seats)}")
    played = tuple(_seat(seat, f"seat {n}", rules, seed) for n, seat in enumerate(seats, 1))
    return Record(rules, seed, played, blind=_mark(fields, "blind"), solo=_mark(fields, "solo"))


def is_without_record(fields: dict[str, object]) -> bool:
    """Whether this is what a data download has in place of a secret duel's record: one player's moves, and no seed."""
    return {"id", "status", "moves"} <= fields.keys() and not {"seed", "seats"} & fields.keys()


def encoding_of(content: bytes) -> str:
    # The threshold is off because a name with many accents looks garbled, and would rule out the right encoding.
    best = from_bytes(content, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False).best()
    if best is None:
        raise BadRecord("not text in UTF-8, UTF-16 or Windows-1252")
    return best.encoding


def _load(content: bytes) -> object:
    if len(content) > MAX_BYTES:
        raise BadRecord("the record is over the limit of 1 MB")
    text = content.decode(encoding_of(content)).lstrip("\ufeff")
    if not text.strip():
        raise BadRecord("the file is empty")
    try:
        return json.loads(text, object_pairs_hook=_without_repeats, parse_int=_small_int)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}" if "\n" in text else f"column {error.colno}"
        hint = f"; {_ONE_A_LINE}" if error.msg == "Extra data" else ""
        raise BadRecord(f"not JSON: {error.msg.removesuffix(' at')} at {place}{hint}") from None
    except RecursionError:
        raise BadRecord("not a record: it is nested too deeply") from None


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields: dict[str, object] = {}
    for key, value in pairs:
        if key in fields and fields[key] != value:
            raise BadRecord(f"{key[:40]!r} is given twice, with different values")
        fields.setdefault(key, value)
    return fields


def _small_int(digits: str) -> int:
    if len(digits) > 100:
        raise BadRecord("not a record: it has a number of over 100 digits")
    return int(digits)


def _field(fields: object, key: str, kind: type[T], where: str = "the record") -> T:
    if not isinstance(fields, dict):
        raise BadRecord(f"{where} must be a JSON object")
    if key not in fields:
        raise BadRecord(f"{where} has no {key!r}")
    value = fields[key]
    if isinstance(value, float) and value.is_integer():
        value = int(value)  # JSON has one kind of number
    if type(value) is not kind:
        raise BadRecord(f"{key!r} of {where} must be {_KINDS[kind]}")
    return value


def _mark(fields: object, key: str) -> bool:
    return isinstance(fields, dict) and fields.get(key) is True


def _hex(fields: object, key: str) -> bytes:
    text = _field(fields, key, str).strip()
    if not re.fullmatch("[0-9a-fA-F]{64}", text):
        raise BadRecord(f"{key!r} must be 64 hexadecimal digits")
    return bytes.fromhex(text)


def _rules(fields: object) -> Rules:
    rules = Rules(_field(fields, "bonus_from", int, "'rules'"), _field(fields, "jokers", int, "'rules'"))
    if rules.bonus_from not in BONUS_CHOICES or rules.jokers not in JOKER_CHOICES:
        raise BadRecord("'rules' must have 'bonus_from' 63 or 64, and 'jokers' 0 or 3")
    return rules


def _seat(fields: object, where: str, rules: Rules, seed: bytes) -> RecordedSeat:
    player = _field(fields, "player", str, where)
    where = f"{where} ({player[:40]!r})"
    card, moves = Card(rules), []
    for number, text in enumerate(_field(fields, "moves", list, where), 1):
        if not isinstance(text, str):
            raise BadRecord(f"{where}, move {number}: a move must be text")
        try:
            moves.append(parse_move(text))
            card = card.play(moves[-1], seed)
        except (MalformedMove, IllegalMove) as error:
            raise BadRecord(f"{where}, move {number} ({text[:40]!r}): {error}") from None
    if not card.done:
        raise BadRecord(f"{where}: the card is unfinished after move {len(moves)}")
    total = _field(fields, "total", int, where)
    if total != card.total:
        raise BadRecord(f"{where}: the total is given as {total}, but the moves make {card.total}")
    return RecordedSeat(player, tuple(moves), card)
