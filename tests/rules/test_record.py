import json
from io import BufferedReader, BytesIO
from itertools import product

import pytest

from duels.rules.record import BadRecord, read_record
from duels.rules.record_files import entries
from tests.support.cards import as_json
from tests.support.duels import EXAMPLE
from tests.support.fuzz import edited

TEXT = json.dumps(EXAMPLE, indent=1).replace("uno", "Íñigo")
ENCODINGS = [("cp1252", ""), *((name, mark) for name in ("utf-8", "utf-16-le", "utf-16-be") for mark in ("", "\ufeff"))]


def test_the_example_is_written_back_as_it_was_read():
    assert as_json(read_record(json.dumps(EXAMPLE).encode())) == EXAMPLE


@pytest.mark.parametrize(
    "content",
    [
        *(TEXT.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "cp1252")),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace(EXAMPLE["seed"], EXAMPLE["seed"].upper()).encode(),
        TEXT.replace(EXAMPLE["commitment"], EXAMPLE["commitment"].upper()).encode(),
        TEXT.replace('"format"', '"note": [], "format"').encode(),
    ],
    ids=lambda content: str(len(content)),
)
def test_a_file_saved_again_reads_the_same(content):
    assert [(seat.player, seat.card.total) for seat in read_record(content).seats] == [("Íñigo", 328), ("dos", 300)]


@pytest.mark.parametrize(("encoding", "mark"), ENCODINGS)
@pytest.mark.parametrize("name", ["Ñandú", "ÁÉÍÓÚ" * 4, "ñ", "Œuf"])
def test_a_name_survives_every_encoding_in_the_shortest_record(name, encoding, mark):
    seats = [{"player": player, "moves": ["roll", "close"], "total": 0} for player in (name, "b")]
    text = json.dumps(EXAMPLE | {"seats": seats}, ensure_ascii=False, separators=(",", ":"))
    assert read_record((mark + text).encode(encoding)).seats[0].player == name


@pytest.mark.parametrize(("encoding", "mark"), ENCODINGS)
def test_a_name_survives_every_encoding_in_any_layout_of_a_file(encoding, mark):
    for name, indent, lead in product(["Ñandú", "ÁÉÍÓÚñ"], [None, 2, 16], ["", "\n", " " * 16]):
        record = {"seats": [{"player": name} | {"moves": ["roll", "close"], "total": 0}] * 2}
        text = mark + lead + json.dumps(record | EXAMPLE | record, ensure_ascii=False, indent=indent)
        [(_place, content)] = entries(BufferedReader(BytesIO(text.encode(encoding))))
        assert read_record(content).seats[0].player == name


@pytest.mark.parametrize(("encoding", "mark"), ENCODINGS)
def test_a_name_survives_every_encoding_in_a_file_of_a_few_letters(encoding, mark):
    with pytest.raises(BadRecord, match="'Ñandú' is given twice"):
        read_record(f'{mark}{{"Ñandú":1,"Ñandú":2}}'.encode(encoding))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"{", "not JSON"),
        (bytes(range(256)), "not text"),
        (b"[]", "must be a JSON object, not a list; several records need one line each"),
        (TEXT.encode() * 2, r"Extra data at line \d+, column 2; several records need one line each"),
        (b'{"format": NaN}', "whole number"),
        (b"[" * 200_000, "nested too deeply"),
        (b"9" * 9000, "over 100 digits"),
        (b" " * 1_000_001, "1 MB"),
        (b'{"format": 1, "format": 2}', "given twice"),
        (edited(["format"], 2), "'format' is not 1"),
        (edited(["format"], True), "whole number"),
        (edited(["seed"], "00" * 32), "commitment is not"),
        (edited(["seed"], "zz"), "64 hexadecimal"),
        (edited(["rules", "jokers"], 2), "0 or 3"),
        (edited(["seats"], EXAMPLE["seats"][:1]), "2 seats, not 1"),
        (edited(["seats", 1, "total"], 301), r"seat 2 \('dos'\): the total is given as 301, but the moves make 300"),
        (edited(["seats", 0, "moves", 1], "roll 6 6 6 6"), r"seat 1 .*move 2 .*not on the table"),
        (edited(["seats", 0, "moves", 3], "score house"), r"seat 1 .*move 4 .*'house' is not a box"),
        (edited(["seats", 0, "moves", 3], 7), "move 4: a move must be text"),
        (edited(["seats", 1, "moves"], ["roll"]), "seat 2 .*unfinished after move 1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_record_gets_its_cause(content, cause):
    with pytest.raises(BadRecord, match=cause):
        read_record(content)
