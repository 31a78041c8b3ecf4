"""The first rolls of a duel that began with a challenge."""

import pytest

from accounts.models import Notice
from config.live.presence import presence
from duels.models import Duel, RatingChange, Status
from duels.models.terms import Clock
from duels.ratings.statistics import tally_of
from duels.selectors.duels import load
from duels.services.play import leave
from duels.services.reminders import remind
from tests.support.challenges import accepted
from tests.support.duels import PLAIN, moves
from tests.support.pages import words
from tests.support.players import client_of, strength_of


@pytest.fixture
def everybody_is_online(monkeypatch):
    monkeypatch.setattr(presence, "has", lambda player_id: True)


def last_notice(player):
    return str(player.notices.latest("pk"))


def check_is_void_after(clock, duel, **time):
    clock.run(**time, seconds=-1)
    assert load(duel.pk).status == Status.PLAYING
    clock.run(seconds=1)
    assert load(duel.pk).status == Status.VOID


def test_a_challenger_who_is_online_has_30_minutes_from_the_end_of_the_other_card(
    everybody_is_online, clock, ana, beto
):
    duel = moves(accepted(ana, beto), beto, "roll")
    assert last_notice(ana) == "Beto accepted your challenge."
    clock.run(minutes=10)
    check_is_void_after(clock, moves(duel, beto, *PLAIN[1:]), minutes=30)


@pytest.mark.parametrize("seconds", Clock.values)
def test_a_challenger_who_is_away_has_3_days_although_the_other_finishes_at_once(clock, ana, beto, seconds):
    duel = moves(accepted(ana, beto, clock=seconds), beto, *PLAIN)
    assert last_notice(ana) == "Beto accepted your challenge. You have 3 days to roll."
    check_is_void_after(clock, duel, days=3)


def test_once_the_challenger_is_back_and_rolls_the_cards_own_clock_runs(clock, ana, beto):
    duel = moves(accepted(ana, beto), beto, *PLAIN)
    clock.run(days=2)
    moves(duel, ana, "roll")
    clock.run(minutes=15)
    assert (load(duel.pk).status, load(duel.pk).host_closing) == (Status.FINISHED, "time")


def test_whoever_accepts_has_only_the_usual_time_although_the_challenger_is_away(clock, ana, beto):
    duel = accepted(ana, beto)
    check_is_void_after(clock, duel, minutes=30)
    assert "Beto never rolled" in words(client_of(ana).get(duel.get_absolute_url()))


@pytest.mark.parametrize("how", ["leaves", "is late"])
@pytest.mark.parametrize("missing", ["host", "guest"])
def test_if_one_never_rolls_the_duel_is_void_and_free_and_the_other_is_told_why(clock, ana, beto, cleo, how, missing):
    absent, present = (ana, beto) if missing == "host" else (beto, ana)
    duel = moves(accepted(ana, beto), present, *PLAIN)
    leave(duel, absent.pk) if how == "leaves" else clock.run(days=3)
    assert last_notice(present) == f"{absent} never rolled, so your duel is void. It cost you nothing."
    assert last_notice(absent) == f"You did not roll, so your duel with {present} is void. It cost you nothing."
    page = words(client_of(present).get(duel.get_absolute_url()))
    assert (f"{absent} never rolled" in page, "moderator" in page) == (True, False)
    assert [(strength_of(each), tally_of(each).duels) for each in (ana, beto)] == [(1500, 0)] * 2
    client_of(cleo).post(f"/duels/{duel.pk}/join/")
    assert (Duel.objects.get().status, RatingChange.objects.count()) == (Status.VOID, 0)


def test_if_neither_rolls_the_page_says_so(everybody_is_online, clock, ana, beto):
    duel = accepted(ana, beto)
    check_is_void_after(clock, duel, minutes=30)
    assert "Neither player rolled" in words(client_of(ana).get(duel.get_absolute_url()))


def test_nobody_is_reminded_of_a_short_clock(clock, ana, beto):
    moves(accepted(ana, beto), ana, "roll")
    accepted(ana, beto, rated=False)
    remind()
    assert not Notice.objects.filter(kind="reminder").exists()


@pytest.mark.parametrize("seconds", [Clock.FAST, Clock.LONG])
def test_the_page_and_the_reminder_speak_of_a_void_duel_and_not_of_a_forfeit(clock, ana, beto, seconds):
    duel = moves(accepted(ana, beto, clock=seconds), beto, *PLAIN)
    page = client_of(ana).get(duel.get_absolute_url()).text
    assert ("or the duel is void" in page, "forfeit" in page, "/leave/" in page) == (True, False, True)
    clock.run(days=2)
    remind()
    assert last_notice(ana) == "Roll against Beto within 24 hours, or the duel is void."


def test_it_is_rated_and_listed_like_any_duel(ana, beto, client):
    duel = moves(accepted(ana, beto), ana, "roll", "score chance", "close")
    assert f'id="watch-{duel.pk}"' in client.get("/watch/").text
    moves(duel, beto, "roll", "close")
    assert (strength_of(ana), strength_of(beto), tally_of(ana).wins) == (1579, 1421, 1)
