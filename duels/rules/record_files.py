"""Finds the records in a file, which holds one of three things.

- One record, laid out in any way.
- One record a line, as the API sends them.
- All of a player's data, with the records in its list "duels".
"""

import json
import re
from collections.abc import Iterable, Iterator
from io import BufferedReader, TextIOWrapper
from itertools import chain, islice

from duels.rules.data_download import duels_in, is_a_download
from duels.rules.record import MAX_BYTES, BadRecord, encoding_of, is_without_record

# Any byte order mark, and the ASCII after it. It stops at the first accent, which `peek` could have cut in half.
_OPENING = re.compile(rb"\A.{0,4}(?:[\0-\x7f]{2})*", re.DOTALL)


def entries(file: BufferedReader) -> Iterator[tuple[str, bytes]]:
    """The place and bytes of each record. However long the file is, only about one record is in memory.

    A place is "line 3" or "duel 3", for example, and is empty if the record is the whole file.
    A record that is too long is cut short, but stays over the limit.
    """
    encoding = encoding_of(_OPENING.findall(file.peek())[0])
    # The encoding was guessed from the file's start, so `read_record` gets the original bytes and detects it again.
    return ((place, text.encode(encoding, _lossless(encoding))) for place, text in _texts(_pieces(file, encoding)))


def _texts(pieces: Iterator[str]) -> Iterable[tuple[str, str]]:
    """The place and text of each record. It reads past damaged lines until a piece shows what sort of file this is."""
    opening, size = [], 0
    for piece in pieces:
        opening.append(piece)
        if _is_a_whole_record(piece):
            return _by_line(chain(opening, pieces))
        if is_a_download(piece):
            return ((f"duel {number}", text) for number, text in enumerate(duels_in(chain(opening, pieces)), 1))
        size += len(piece)
        if size > 10 * MAX_BYTES:  # This leaves room for a few lines that are too long.
            break
    return [("", "".join(opening))]


def _pieces(file: BufferedReader, encoding: str) -> Iterator[str]:
    """The file line by line. A line that is longer than any record comes in several pieces."""
    text = TextIOWrapper(file, encoding, errors=_lossless(encoding))
    try:
        while piece := text.readline(MAX_BYTES + 1):
            yield piece
    except UnicodeError:
        raise BadRecord("the last line is cut short in the middle of a letter") from None


def _by_line(pieces: Iterator[str]) -> Iterator[tuple[str, str]]:
    filled = ((number, line) for number, line in enumerate(_lines(pieces), 1) if line.lstrip("\ufeff").strip())
    first = list(islice(filled, 2))
    for number, line in chain(first, filled):
        yield f"line {number}" if len(first) > 1 else "", line.removesuffix("\n")


def _lines(pieces: Iterator[str]) -> Iterator[str]:
    """The first piece of each line. The rest of a line that is too long is skipped."""
    for line in pieces:
        rest = line
        while rest and not rest.endswith("\n"):
            rest = next(pieces, "")
        yield line


def _lossless(encoding: str) -> str:
    """The error handler that keeps damaged bytes as they are, so that they spoil only their own line."""
    return "surrogatepass" if encoding.startswith("utf_16") else "surrogateescape"


def _is_a_whole_record(line: str) -> bool:
    try:
        fields = ('"seats"' in line or '"moves"' in line) and json.loads(line.lstrip("\ufeff"))
    except (ValueError, RecursionError):
        return False
    return isinstance(fields, dict) and ("seats" in fields or is_without_record(fields))
