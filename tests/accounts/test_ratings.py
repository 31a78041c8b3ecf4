import pytest
from hypothesis import given
from hypothesis import strategies as st

from duels.models import Rating
from duels.ratings.ledger import rate, rate_duel
from tests.support.players import make_player

ratings = st.tuples(st.floats(500, 2800), st.floats(20, 250))


@given(ratings, ratings)
def test_a_losers_rating_never_rises_and_a_winners_never_falls(winner, loser):
    (won, _), (lost, _) = rate([winner, loser], [200, 199])
    assert won >= winner[0]
    assert lost <= loser[0]


@pytest.mark.parametrize(("duels", "opponents", "provisional"), [(9, 3, True), (10, 2, True), (10, 3, False)])
def test_a_strength_is_provisional_until_ten_duels_against_three_opponents(ana, duels, opponents, provisional):
    others = [make_player() for _ in range(opponents)]
    for number in range(duels):
        rate_duel(f"duel{number}", {ana.pk: 200, others[number % opponents].pk: 100})
    assert Rating.objects.get(player=ana).provisional is provisional
