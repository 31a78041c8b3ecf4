from datetime import timedelta
from random import Random

import pytest
from django.utils import timezone

from accounts.models import User
from duels.coach.services import studies
from duels.models import Result
from duels.reviews import solution
from duels.reviews.cards import figures, review_backlog
from duels.rules.card import Rules, play_all
from duels.rules.record import Record, RecordedSeat
from duels.solver.bots import play_cards
from duels.solver.review import review
from lobby.daily.models import Day
from lobby.moderation.models import Suspicion
from lobby.moderation.suspicions import foresight, near_perfect
from tests.support import daily
from tests.support.cheats import seers_card
from tests.support.duels import PLAIN, finished, quick_win
from tests.support.players import client_of, make_player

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


@pytest.mark.slow
def test_a_player_who_knows_the_next_roll_is_noted_within_ten_duels():
    cards = list(results(seers_card(solution.values(), seed) for seed in SEEDS))
    assert all(foresight(cards[start : start + 10]) for start in range(0, 40, 10))


def test_a_failure_in_the_coach_does_not_cost_a_batch_its_checks(monkeypatch, ana, beto):
    for _ in range(5):
        quick_win(ana, beto)
    monkeypatch.setattr(studies, "_study", lambda *card: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        review_backlog()
    assert Suspicion.objects.get().kind == "feeding"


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


def copy_the_par(player, days_ago):
    day = timezone.localdate() - timedelta(days=days_ago)
    daily.deal(day)
    duel = daily.card(player, *Day.objects.get(pk=day).par_moves.split(","), on=day)
    review_backlog()
    return duel


@pytest.mark.slow
@pytest.mark.parametrize("poor_rated_cards", [False, True])
def test_an_account_that_copies_the_daily_par_is_noted_however_it_plays_elsewhere(ana, mod, poor_rated_cards):
    for days_ago in reversed(range(20)):
        assert not Suspicion.objects.filter(kind="perfect").exists()
        if poor_rated_cards:
            quick_win(make_player(), ana)
        duel = copy_the_par(ana, days_ago)
    noted = Suspicion.objects.get()
    assert (noted.kind, noted.player, round(noted.figure, 2), noted.duels) == ("perfect", ana, 0, 20)
    assert f"/admin/duels/duel/{duel.pk}/" in client_of(mod).get(f"/admin/moderation/suspicion/{noted.pk}/").text


@pytest.mark.slow
def test_poor_daily_cards_do_not_hide_perfect_rated_ones(ana):
    for days_ago in range(20):
        daily.card(ana, "roll", "close", on=timezone.localdate() - timedelta(days=days_ago))
        finished(ana, make_player())
        review_backlog()
    assert [(each.kind, each.player) for each in Suspicion.objects.all()] == [("perfect", ana)]


def test_the_luck_of_a_daily_card_counts_only_once_its_date_is_unsealed(clock, ana):
    """A moderator who has yet to play must learn nothing about the dice from the figure."""
    today = timezone.localdate()
    sealed = daily.card(ana, *PLAIN)
    review_backlog()
    Result.objects.filter(duel=sealed, player=ana).update(gamble_luck=50, gamble_squares=100)
    copy_the_par(ana, days_ago=5)
    assert not Suspicion.objects.exists()
    clock.run(days=3)
    daily.card(ana, *PLAIN, on=today + timedelta(days=3))
    review_backlog()
    assert [(each.kind, each.figure) for each in Suspicion.objects.all()] == [("foresight", 5)]
