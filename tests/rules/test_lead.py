import pytest

from duels.rules.card import Card, Round, Rules
from duels.rules.lead import bonus_race, lead_of
from duels.rules.scoring import Box


def card(bonus_from=64, closed=False, **points):
    return Card(
        Rules(bonus_from), tuple(Round((), Box(box), each, None) for box, each in points.items()), closed=closed
    )


def test_the_lead_is_over_the_rounds_that_both_have_played():
    ahead, behind = card(chance=20, yatzy=50, sixes=18), card(full_house=25)
    assert (lead_of(ahead, behind), lead_of(behind, ahead), lead_of(ahead, card())) == ((1, -5), (1, 5), (0, 0))


def test_the_bonus_counts_from_the_round_that_earned_it():
    upper = card(sixes=30, fives=25, fours=12)
    assert [lead_of(upper, other)[1] for other in (card(ones=0, twos=0), card(ones=0, twos=0, yatzy=0))] == [
        55,
        102,
    ]


def test_a_closed_card_has_played_every_round():
    assert lead_of(card(chance=20, yatzy=50), card(chance=22, closed=True)) == (2, 48)


@pytest.mark.parametrize(
    ("played", "pace", "is_lost"),
    [
        (card(chance=30), None, False),
        (card(threes=9), -1, False),
        (card(63, threes=9), 0, False),
        (card(sixes=24, ones=1), 3, False),
        (card(sixes=0, fives=0, fours=16), -30, True),
        (card(sixes=18, fives=15, fours=12, threes=9, twos=6), -1, False),
        (card(sixes=18, fives=15, fours=12, threes=9, twos=4), -3, True),
    ],
)
def test_the_pace_is_against_three_of_each_remaining_face(played, pace, is_lost):
    assert bonus_race(played)[2:] == (pace, is_lost)
