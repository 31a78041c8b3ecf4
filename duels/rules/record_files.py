"""A file holds one record, laid out in any way, or one record a line, as the API sends them."""

import json
import re
from collections.abc import Iterator
from io import BufferedReader, TextIOWrapper
from itertools import chain, islice
from typing import NamedTuple

from duels.rules.record import MAX_BYTES, BadRecord, encoding_of

# Any mark, and what follows up to the first accent, which a read could cut in half.
_OPENING = re.compile(rb"\A.{0,4}(?:[\0-\x7f]{2})*", re.DOTALL)


class Entry(NamedTuple):
    line: int | None  # None if the record is the whole file.
    content: bytes  # Of one that is too long, only enough to show that.


def entries(file: BufferedReader) -> Iterator[Entry]:
    """What `read_record` should be given. However long the file is, only about one record is in memory."""
    encoding = encoding_of(_OPENING.findall(file.peek())[0])
    lines = _lines(file, encoding)
    opening, has_a_record_a_line = _read_opening(lines)
    if not has_a_record_a_line:
        yield Entry(None, _as_saved("".join(opening), encoding))
        return
    filled = ((number, line) for number, line in enumerate(chain(opening, lines), 1) if line.lstrip("\ufeff").strip())
    first = list(islice(filled, 2))
    for number, line in chain(first, filled):
        yield Entry(number if len(first) > 1 else None, _as_saved(line.removesuffix("\n"), encoding))


def _lines(file: BufferedReader, encoding: str) -> Iterator[str]:
    text = TextIOWrapper(file, encoding, errors=_lossless(encoding))
    try:
        while line := text.readline(MAX_BYTES + 1):
            rest = line
            while rest and not rest.endswith("\n"):
                rest = text.readline(MAX_BYTES)
            yield line
    except UnicodeError:
        raise BadRecord("the last line is cut short in the middle of a letter") from None


def _as_saved(text: str, encoding: str) -> bytes:
    """The start of a file shows where its lines end, but not how the first accent, far below, is written."""
    return text.encode(encoding, errors=_lossless(encoding))


def _lossless(encoding: str) -> str:
    """The error handler that keeps damaged bytes as they are, so that they spoil only their own line."""
    return "surrogatepass" if encoding.startswith("utf_16") else "surrogateescape"


def _read_opening(lines: Iterator[str]) -> tuple[list[str], bool]:
    """Up to the first line that is a record by itself, and whether there is one. Those before it may be damaged."""
    opening, size = [], 0
    for line in lines:
        opening.append(line)
        if _is_whole(line):
            return opening, True
        size += len(line)
        if size > 10 * MAX_BYTES:  # This leaves room for a few lines that are too long.
            break
    return opening, False


def _is_whole(line: str) -> bool:
    try:
        fields = '"seats"' in line and json.loads(line.lstrip("\ufeff"))
    except (ValueError, RecursionError):
        return False
    return isinstance(fields, dict) and "seats" in fields
