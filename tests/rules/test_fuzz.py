"""Any text is a move or a `MalformedMove`, and any file a record or a `BadRecord`."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from duels.rules.errors import MalformedMove
from duels.rules.moves import parse_move
from duels.rules.record import BadRecord, read_record
from tests.support.cards import as_json
from tests.support.duels import EXAMPLE
from tests.support.fuzz import any_json, edited, move_like, places_in

pytestmark = pytest.mark.thorough

FILE = json.dumps(EXAMPLE).encode()


@settings(max_examples=400)
@given(move_like | st.text())
def test_a_text_is_refused_or_is_the_move_that_it_spells(text):
    try:
        move = parse_move(text)
    except MalformedMove:
        return
    assert (sorted(str(move).split()), parse_move(str(move))) == (sorted(text.split()), move)


def check(content):
    try:
        record = read_record(content)
    except BadRecord:
        return
    assert read_record(json.dumps(as_json(record)).encode()) == record
    assert [seat.card.total for seat in record.seats] == [328, 300]


@settings(max_examples=300)
@given(st.sampled_from(list(places_in(EXAMPLE))), any_json | move_like)
def test_a_record_with_any_value_in_any_place(place, value):
    check(edited(place, value))


@settings(max_examples=300)
@given(st.integers(0, len(FILE)), st.integers(0, 40), st.binary(max_size=8))
def test_a_record_with_any_bytes_in_any_place(start, length, other):
    check(FILE[:start] + other + FILE[start + length :])
