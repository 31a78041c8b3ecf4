"""Takes the duels out of the file from "Download all my data".

That file is one JSON object of any size, which `json` could only read whole. So this module follows its quotes and
brackets to find where each duel begins and ends, and leaves the reading of a duel to `read_record`.
"""

import re
from collections.abc import Iterable, Iterator

from duels.rules.record import MAX_BYTES, BadRecord, NoRecord

_KEY_OF_A_DOWNLOAD = re.compile(r'"account"\s*:\s*\{|"duels"\s*:\s*\[')
# A whole string, a bracket or a comma, or what lies between those. The last group is a string that has not ended.
_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[][{},]|[^][{},"]+|(".*)', re.DOTALL)
_DEPTH_CHANGES = {"[": 1, "{": 1, "]": -1, "}": -1}
_DAMAGED = "the download is cut short or damaged, so some duels may be missing"


def is_a_download(piece: str) -> bool:
    return bool(_KEY_OF_A_DOWNLOAD.search(piece))


def duels_in(pieces: Iterable[str]) -> Iterator[str]:
    """The text of each duel. The pieces of the file may end anywhere."""
    tokens = _tokens(pieces)
    depth, key, duels, has_the_list = 0, "", 0, False
    for token in tokens:
        if (depth, key, token) == (1, '"duels"', "["):
            has_the_list = True
            for text in _items(tokens):
                duels += 1
                yield text
        else:
            depth += _DEPTH_CHANGES.get(token, 0)
            key = token if token.startswith('"') else key
    if depth:
        raise BadRecord(_DAMAGED)
    if not has_the_list:
        raise BadRecord("not a record, and not a download with a list 'duels'")
    if not duels:
        raise NoRecord("nothing to check: the download holds no duels")


def _items(tokens: Iterator[str]) -> Iterator[str]:
    """The text of each item in a list whose `[` has just been read. An item that is too long is cut short."""
    depth, text = 0, ""
    for token in tokens:
        if depth == 0 and token in (",", "]"):
            if text.strip():
                yield text.strip()
            if token == "]":
                return
            text = ""
        else:
            depth += _DEPTH_CHANGES.get(token, 0)
            text += token if len(text) <= 2 * MAX_BYTES else ""


def _tokens(pieces: Iterable[str]) -> Iterator[str]:
    unfinished = ""
    for piece in pieces:
        text, unfinished = unfinished + piece, ""
        for found in _TOKEN.finditer(text):
            if found[1]:
                unfinished = found[1]
            else:
                yield found[0]
        if len(unfinished) > 10 * MAX_BYTES:
            raise BadRecord(_DAMAGED)
