"""Properties: neither blocking nor forfeiting can be used to get ahead."""

from random import Random

import pytest
from django.db import transaction
from hypothesis import example, given, settings
from hypothesis import strategies as st

from lobby.services.departures import block
from lobby.tournaments.rules.standings import Mark, Score, rank
from lobby.tournaments.services import rounds
from tests.support.players import make_player
from tests.support.tournaments import play_round, start, started

SEATS = st.integers(0, 8)


@pytest.mark.slow
@pytest.mark.django_db
@given(st.integers(3, 9), st.integers(1, 3), st.integers(0, 2**32), st.sets(st.tuples(SEATS, SEATS), min_size=1))
@example(9, 1, 0, {(0, other) for other in range(9)})
@example(8, 1, 0, {(0, other) for other in range(7)})
@example(4, 3, 0, {(0, 1), (2, 3)})
@settings(max_examples=6)
def test_no_choice_of_blocks_changes_a_pairing(size, round_count, seed, blocks):
    players = [make_player() for _ in range(size)]

    def pairings(chosen):
        """The same lot and, since every duel is won in full on the same dice, the same results."""
        with pytest.MonkeyPatch.context() as patch, transaction.atomic():
            patch.setattr(rounds, "SystemRandom", lambda: Random(seed))
            for one, other in chosen:
                block(players[one], players[other])
            tournament = started(players, round_count)
            while tournament.round < tournament.rounds:
                start(play_round(tournament, in_full=True))
            found = list(tournament.pairings.order_by("round", "board").values_list("host", "guest", "duel__rated"))
            transaction.set_rollback(True)
        return found

    assert pairings([pair for pair in blocks if pair[0] != pair[1] and max(pair) < size]) == pairings([])


# Few totals, so that ties in points and in margin are common. 400 is past the cap on a margin.
TOTALS = st.sampled_from([30, 55, 80, 400])
WITHOUT_A_CARD = [Mark.BYE, Mark.FORFEIT_WON, Mark.FORFEITED, Mark.NOTHING, Mark.MISSED]
SCORES = st.builds(Score.of_cards, TOTALS, TOTALS) | st.builds(Score, st.sampled_from(WITHOUT_A_CARD))
FIELDS = st.integers(1, 4).flatmap(lambda n: st.lists(st.lists(SCORES, min_size=n, max_size=n), min_size=2, max_size=7))


@given(FIELDS, TOTALS, st.sampled_from([1, 25, 100, 300]))
@settings(max_examples=400)
def test_forfeiting_never_gives_a_better_place_than_playing_and_losing(field, total, deficit):
    """Player 1 meets player 2, who completes their card. Every other result is the same both times."""

    def place_after(own, opponents):
        scores = dict(enumerate(field, 1))
        scores |= {1: [own, *scores[1][1:]], 2: [opponents, *scores[2][1:]]}
        return next(each.place for each in rank(scores, {}, ()) if each.player_id == 1)

    lost = place_after(Score.of_cards(total, total + deficit), Score.of_cards(total + deficit, total))
    forfeited = place_after(Score(Mark.FORFEITED), Score.of_cards(total, total)._replace(mark=Mark.FORFEIT_WON))
    assert forfeited is None or forfeited >= lost
