import pytest

from duels.rules.visibility import in_public
from tests.rules.test_card import card_after

ONE, TWO = "roll, score ones", "roll, score ones, roll, score twos"


@pytest.mark.parametrize(
    ("sheet", "other", "visible", "round_number"),
    [
        (TWO, "", "", 3),
        ("roll", "roll", "", 1),
        (TWO, ONE, ONE, 3),
        (f"{ONE}, roll", ONE, ONE, 2),
        (f"{ONE}, roll", TWO, f"{ONE}, roll", 2),
        (f"{TWO}, roll", "roll, close", f"{TWO}, roll", 3),
        (f"{ONE}, roll, close", ONE, ONE, None),
        (f"{ONE}, roll, close", TWO, f"{ONE}, roll, close", None),
    ],
)
def test_a_round_shows_once_the_other_seat_has_scored_it_or_closed(sheet, other, visible, round_number):
    seen = in_public(card_after(sheet), card_after(other))
    assert (seen.card, seen.round_number) == (card_after(visible), round_number)
