import re
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import User
from duels.coach.services import studies
from duels.models import Duel, Result
from duels.reviews.cards import review_backlog
from lobby.daily.models import Day
from lobby.moderation.appeals import file_appeal
from lobby.moderation.models import Suspicion
from tests.support import coach, daily, tournaments
from tests.support.duels import EXAMPLE, PLAIN, finished, moves, quick_win
from tests.support.pages import words
from tests.support.players import client_of, make_player, strength_of

pytestmark = pytest.mark.thorough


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
        assert not Suspicion.objects.filter(kind="feeding").exists()
        quick_win(*([ana, beto] if number % 2 else [beto, ana]))
        review_backlog()
    noted = Suspicion.objects.get(kind="feeding")
    assert (noted.kind, noted.player, noted.partner, noted.figure) == ("feeding", ana, beto, 5)
    assert not User.objects.filter(is_active=False).exists()
    act(noted, "dismiss")
    quick_win(ana, beto)
    review_backlog()
    assert Suspicion.objects.get(kind="feeding").dismissed_at


def copy_the_par(player, days_ago):
    day = timezone.localdate() - timedelta(days=days_ago)
    daily.deal(day)
    duel = daily.card(player, *Day.objects.get(pk=day).par_moves.split(","), on=day)
    review_backlog()
    return duel


def flags():
    coach.catch_up()
    return [(each.kind, each.player) for each in Suspicion.objects.filter(kind__in=["copying", "low_start"])]


def page_of(row, moderator):
    return client_of(moderator).get(f"/admin/{row._meta.app_label}/{row._meta.model_name}/{row.pk}/")


def test_a_copier_is_flagged_after_three_rated_cards_and_the_page_sets_them_beside_honest_players(ana, beto, mod):
    for number in range(3):
        assert flags() == []
        coach.between_bots(ana, beto, number, noises=(0, 0.5))
    assert flags() == [("copying", ana)]
    assert User.objects.get(pk=ana.pk).is_active
    calls = sum(card.close_calls for card in ana.results.all())
    coach.between_bots(ana, beto, 3, noises=(5, 0.5))  # Later cards do not blur the picture.
    flags()
    page = page_of(Suspicion.objects.get(), mod)
    assert f"This player: {calls} of {calls} (100%), on 3 cards." in words(page)
    assert "Simulated honest players who play at strength 1900" in words(page)
    assert page.text.count('<line class="player" x1="100.0"') == 1
    assert re.search(r"This player: \d+ of \d+ \([2-6]\d%\), on 4 cards", words(page_of(beto, mod)))


def test_the_evidence_is_still_there_when_a_ban_that_annulled_it_is_appealed(act, ana, beto, mod):
    for number in range(3):
        coach.between_bots(ana, beto, number, noises=(0, 5))
    flags()
    flag = Suspicion.objects.get()
    form = client_of(mod).get(f"/admin/moderation/suspicion/{flag.pk}/ban-{ana.pk}/")
    assert re.search(r'name="is_for_cheating"[^>]* checked', form.text)
    act(flag, "ban", ana, is_for_cheating="on")
    page = page_of(file_appeal(ana, ana.measures.get(), "Why"), mod)
    assert ("(100%), on 3 cards" in words(page), f"/suspicion/{flag.pk}/" in page.text) == (True, True)
    assert "Moderator: Moda" in words(page)


def test_casual_duels_and_duels_against_bots_are_not_read(ana, beto):
    for number in range(3):
        coach.between_bots(ana, beto, number, noises=(0, 0), rated=False)
        coach.against_a_bot(ana, coach.perfect())
    assert flags() == []


@pytest.mark.parametrize("rated", [True, False])
def test_tournament_cards_are_read_once_each_whether_rated_or_not(ana, beto, rated):
    for _ in range(3):
        assert flags() == []
        (duel,) = tournaments.duels_in_play(tournaments.started([ana, beto], rounds=1, rated=rated))
        Duel.objects.filter(pk=duel.pk).update(seed=EXAMPLE["seed"])
        moves(moves(duel, ana, *coach.perfect()), beto, *PLAIN)
    assert flags() == [("copying", ana)]
    assert Suspicion.objects.get().duels == 3


@pytest.mark.parametrize("poor_rated_cards", [False, True])
def test_an_account_that_copies_the_daily_par_is_noted_however_it_plays_elsewhere(ana, mod, poor_rated_cards):
    for days_ago in reversed(range(3)):
        if poor_rated_cards:
            quick_win(make_player(), ana)
        duel = copy_the_par(ana, days_ago)
    assert flags() == [("copying", ana)]
    assert f"/admin/duels/duel/{duel.pk}/" in page_of(Suspicion.objects.get(), mod).text


def test_poor_daily_cards_do_not_hide_copied_rated_ones(ana, beto):
    for days_ago in range(3):
        daily.card(ana, *PLAIN, on=timezone.localdate() - timedelta(days=days_ago))
        coach.between_bots(ana, beto, days_ago, noises=(0, 5))
    assert flags() == [("copying", ana)]


def test_a_player_who_feigns_a_low_start_is_flagged_and_an_honest_beginner_is_not(ana, beto, mod):
    for number in range(3):
        coach.between_bots(ana, beto, number, noises=(6, 6), rated=False)
    coach.catch_up()
    start = strength_of(ana)
    for number in range(3, 6):
        assert flags() == []
        coach.between_bots(ana, beto, number, noises=(1.3, 6))
    assert flags() == [("low_start", ana)]
    text = words(page_of(Suspicion.objects.get(), mod))
    lost = sorted(card.lost for card in ana.results.filter(duel__rated=True))[1]
    assert f"This player: {lost:.0f}, on their first 3 rated cards." in text
    assert f"Simulated honest players of strength {start}:" in text


def test_a_case_that_an_earlier_version_stored_still_opens(ana, mod):
    stored = Suspicion.objects.create(kind="perfect", player=ana, figure=1.5, duels=20)
    assert "Typically loses 1.5 points a card" in words(page_of(stored, mod))


def test_the_luck_of_a_daily_card_counts_only_once_its_date_is_unsealed(clock, ana, mod):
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
    assert "This player: 5.0." in words(page_of(Suspicion.objects.get(), mod))
