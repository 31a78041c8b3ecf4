from random import Random

import pytest

from accounts.models import Suspicion, User
from duels import solution
from duels.models import Result
from duels.rules.card import Rules, play_all
from duels.rules.record import Record, RecordedSeat
from duels.services.reviews import figures, review_backlog
from duels.services.suspicions import foresight, near_perfect
from duels.solver.bots import play_cards
from duels.solver.review import review
from tests.support.cheats import seers_card
from tests.support.duels import finished, quick_win

pytestmark = pytest.mark.thorough

SEEDS = [Random(number).randbytes(32) for number in range(40)]


def results(cards):
    for seed, moves in zip(SEEDS, cards, strict=True):
        seat = RecordedSeat("", tuple(moves), play_all(Rules(), seed, moves))
        yield Result(**figures(*review(solution.values(), Record(Rules(), seed, (seat,)))))


@pytest.mark.parametrize(("noise", "is_perfect"), [(0, True), (0.3, True), (1.3, False), (5, False)])
def test_only_near_perfect_play_is_noted_and_no_honest_player_seems_to_know_the_dice(noise, is_perfect):
    cards = list(results(play_cards(solution.values(), Rules(), SEEDS, noise, Random(1))))
    assert (bool(near_perfect(cards)), near_perfect(cards[:19]), foresight(cards)) == (is_perfect, None, None)


def test_a_player_who_knows_the_next_roll_is_noted_within_ten_duels():
    cards = list(results(seers_card(solution.values(), seed) for seed in SEEDS))
    assert all(foresight(cards[start : start + 10]) for start in range(0, 40, 10))


def test_a_pair_that_trades_thrown_duels_is_noted_and_not_punished(act, ana, beto, cleo):
    for number in range(5):
        finished(cleo, ana)
        assert not Suspicion.objects.exists()
        quick_win(*([ana, beto] if number % 2 else [beto, ana]))
        review_backlog()
    noted = Suspicion.objects.get()
    assert (noted.kind, noted.player, noted.partner, noted.figure) == ("feeding", ana, beto, 5)
    assert not User.objects.filter(is_active=False).exists()
    act(noted, "dismiss")
    quick_win(ana, beto)
    review_backlog()
    assert Suspicion.objects.get().dismissed_at
