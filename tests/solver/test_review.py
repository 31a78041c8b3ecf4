import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from duels.rules.card import Card, Throw
from duels.rules.record import Record, RecordedSeat
from duels.solver.lattice import CHANCES, ROLLS, SETS
from duels.solver.outlook import expected_total, outlooks
from duels.solver.review import review
from tests.support.cards import random_play, randoms, rules, seeds
from tests.support.duels import EXAMPLE_PATH
from tests.support.server import manage


@given(rules, seeds, randoms)
def test_total_is_expectation_plus_luck_less_points_lost(values, rules, seed, rng):
    plays = [random_play(rules, seed, rng, closing=closing) for closing in (0, 0.03)]
    record = Record(rules, seed, tuple(RecordedSeat("", tuple(moves), card) for moves, card in plays))
    for (_, card), reviewed in zip(plays, review(values, record), strict=True):
        assert card.total == pytest.approx(
            expected_total(values, Card(rules)) + reviewed.luck - reviewed.lost, abs=0.002
        )
        assert reviewed.card == card


@settings(max_examples=20)
@given(rules, seeds, randoms, st.integers(0, 12))
def test_a_cards_value_is_the_mean_of_the_best_move_after_each_first_roll(values, rules, seed, rng, played):
    _, card = random_play(rules, seed, rng, until=lambda card: len(card.rounds) == played)
    (outlook,) = outlooks(values, [card])
    rolled = (Card(rules, card.rounds, (Throw(dice, (False,) * 5),)) for dice in SETS[ROLLS])
    mean = sum(
        float(chance) * max(outlook.options(each).values()) for chance, each in zip(CHANCES, rolled, strict=True)
    )
    assert mean == pytest.approx(expected_total(values, card), abs=0.001)


@pytest.mark.slow
@pytest.mark.server
def test_the_example_record_from_the_command_line(values):
    seats = json.loads(manage("review", EXAMPLE_PATH, "--json").stdout)["seats"]
    assert [(seat["total"], round(seat["lost"], 2), round(seat["luck"], 2)) for seat in seats] == [
        (328, 0.00, 21.64),
        (300, 38.09, 31.73),
    ]
    assert ": keep 1 3 4; best: keep 3 3 3" in manage("review", EXAMPLE_PATH).stdout


def test_the_command_lists_each_decision_in_the_records_notation():
    seats = json.loads(manage("review", EXAMPLE_PATH, "--json").stdout)["seats"]
    for seat, recorded in zip(seats, json.loads(EXAMPLE_PATH.read_text())["seats"], strict=True):
        decisions, moves = seat["decisions"], recorded["moves"]
        assert [each["move"] for each in decisions] == [moves[each["number"] - 1] for each in decisions]
        assert len(decisions) == len(moves) - 13  # all but the rolls that open a round
        assert sum(each["lost"] for each in decisions) == pytest.approx(seat["lost"], abs=0.01)
        assert all((each["move"] == each["best"]) == (each["lost"] == 0) for each in decisions)
    costliest = max(seats[1]["decisions"], key=lambda each: each["lost"])
    assert (costliest["move"], costliest["best"], round(costliest["lost"], 2)) == ("roll 1 3 4", "roll 3 3 3", 5.69)
