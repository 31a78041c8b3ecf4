import pytest

from duels.ratings.ledger import rate


@pytest.mark.parametrize("strengths", [(1400, 1700), (1700, 1400)])
def test_a_draw_moves_both_players_towards_each_other(strengths):
    after = [mu for mu, _ in rate([(mu, 100) for mu in strengths], [200, 200])]
    assert min(strengths) < min(after) < max(after) < max(strengths)
