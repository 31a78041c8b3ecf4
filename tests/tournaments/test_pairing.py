"""The pairing, against the rules as they are written and against brute force."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from lobby.tournaments.rules.pairing import Contender, draw_schedule, most_rounds, pair

seeds = st.integers(0, 2**32)


class Evening:
    """A tournament with random results. Between rounds, each player comes or goes with the chance `churn`."""

    def __init__(self, size, rounds, seed, churn=0.0):
        self.rng, self.churn = Random(seed), churn
        self.players = {pk: Contender(pk) for pk in range(1, size + 1)}
        self.away, self.history = set(), []
        self._come_and_go()
        self.rounds = min(rounds, most_rounds(len(self.field)))
        self.draw = draw_schedule([each.id for each in self.field], self.rounds, self.rng)

    @property
    def field(self):
        return [each for each in self.players.values() if each.id not in self.away]

    def __iter__(self):
        for _ in range(self.rounds):
            pairs = pair(self.field, self.history, self.rng, self.draw)
            yield pairs
            self.history.append(pairs)
            for one, other in pairs:
                margin = self.rng.choice([0, *range(-100, 101, 25)])
                self._score(one, 2 if other is None or margin > 0 else int(margin == 0), margin if other else 0)
                if other:
                    self._score(other, 2 if margin < 0 else int(margin == 0), -margin)
            self._come_and_go()

    def _score(self, pk, half_points, margin):
        before = self.players[pk]
        self.players[pk] = Contender(pk, before.half_points + half_points, before.margin + margin)

    def _come_and_go(self):
        away = self.away ^ {pk for pk in self.players if self.rng.random() < self.churn}
        self.away = away if len(self.players) - len(away) >= 2 else self.away

    def times(self, *players):
        return sum(set(each) == set(players) for pairs in self.history for each in pairs)

    def faults(self, pairs):
        """What the rules hold against a round, the gravest first."""
        duels = [each for each in pairs if None not in each]
        bye = next((self.players[one] for one, other in pairs if other is None), None)
        return (
            self.times(bye.id, None) if bye else 0,
            sum(self.times(*each) > 0 for each in duels),
            sum(self.times(*each) for each in duels),
            (bye.half_points, bye.margin) if bye else (),
        ), sum((self.players[one].half_points - self.players[other].half_points) ** 2 for one, other in duels)


def every_round(players):
    if len(players) % 2:
        players = [*players, None]
    if not players:
        yield []
    for other in players[1:]:
        rest = [each for each in players[1:] if each != other]
        yield from ([(players[0], other), *pairs] for pairs in every_round(rest))


def bye_of(pairs):
    return next((one for one, other in pairs if other is None), None)


@given(st.integers(2, 128), st.integers(1, 11), seeds, st.sampled_from([0, 0.05, 0.3]))
@example(128, 11, 0, 0.05)
@example(127, 11, 0, 0)
@settings(max_examples=40)
def test_every_round_seats_the_whole_field_once_by_the_rules(size, rounds, seed, churn):
    evening = Evening(size, rounds, seed, churn)
    for pairs in evening:
        field = [each.id for each in evening.field]
        assert Counter(pk for each in pairs for pk in each) == Counter(field + [None] * (len(field) % 2))
        (byes, repeats, _, low), _ = evening.faults(pairs)
        if len(field) % 2:
            assert pairs[-1][1] is None
            assert byes == min(evening.times(pk, None) for pk in field)
        # Where each may still meet half the field and more, a round without fault exists (Dirac), whoever has the bye.
        if len(evening.history) < len(field) // 2 - 1 and not evening.draw:
            assert repeats == 0
            without_a_bye = [each for each in evening.field if evening.times(each.id, None) == byes]
            assert not low or low == min((each.half_points, each.margin) for each in without_a_bye)
        assert churn or repeats == 0


@pytest.mark.slow
@given(st.integers(2, 9), st.integers(1, 9), seeds, st.sampled_from([0, 0.2]))
@settings(max_examples=120)
def test_in_a_small_field_brute_force_finds_no_better_swiss_round(size, rounds, seed, churn):
    evening = Evening(size, rounds, seed, churn)
    evening.draw = []
    for pairs in evening:
        possible = list(every_round([each.id for each in evening.field]))
        faults, gaps = evening.faults(pairs)
        assert faults == min(evening.faults(each)[0] for each in possible)
        # Among players who are level, the bye is drawn by lot.
        as_good = [evening.faults(each) for each in possible if bye_of(each) == bye_of(pairs)]
        assert (faults, gaps) == min(as_good)


@pytest.mark.parametrize("size", range(2, 23))
def test_a_field_that_stays_never_strands_itself_however_many_rounds_it_plays(size):
    for rounds in range(1, 12):
        evening = Evening(size, rounds, seed=size * rounds)
        met = Counter(frozenset(each) for pairs in evening for each in pairs)
        assert len(evening.history) == min(rounds, size if size % 2 else size - 1)
        assert set(met.values()) == {1}


@given(seeds)
def test_five_players_in_five_rounds_each_have_one_bye_and_meet_every_other_once(seed):
    met = Counter(frozenset(each) for pairs in Evening(5, 5, seed) for each in pairs)
    assert met == Counter(map(frozenset, combinations([1, 2, 3, 4, 5, None], 2)))


@given(seeds)
def test_six_players_play_all_five_rounds_whatever_the_results_and_nobody_meets_twice(seed):
    met = Counter(frozenset(each) for pairs in Evening(6, 5, seed) for each in pairs)
    assert met == Counter(map(frozenset, combinations(range(1, 7), 2)))


def test_among_equal_points_the_bye_goes_to_whoever_missed_more_rounds():
    field = [Contender(1, 2, -90), Contender(2, 2, 50, absences=1), Contender(3, 2, 10)]
    assert bye_of(pair(field, [], Random(0))) == 2


@pytest.mark.parametrize("rounds", [1, 5])
def test_the_first_round_is_drawn_by_lot(rounds):
    first_rounds = [next(iter(Evening(5, rounds, seed))) for seed in range(600)]
    drawn = Counter(frozenset(map(frozenset, pairs)) for pairs in first_rounds)
    assert len(drawn) == 15
    assert 20 < min(drawn.values()) <= max(drawn.values()) < 65


def test_the_leaders_have_the_first_board():
    field = [Contender(1, 0), Contender(2, 4), Contender(3, 0, -5), Contender(4, 4), Contender(5, 0)]
    assert list(map(set, pair(field, [], Random(0)))) == [{2, 4}, {1, 5}, {3, None}]
