"""Whose date it is, the card's one clock, and streaks."""

import re
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
import time_machine
from django.utils import timezone

from config.moderation import measures
from duels.models import Status
from duels.selectors import load
from duels.services.reminders import remind
from duels.services.sweep import sweep
from lobby.daily import dates, services
from lobby.daily.models import Day, Entry
from lobby.daily.seal import is_sealed
from lobby.daily.selectors import streak_of
from tests.support.daily import card, deal
from tests.support.duels import LOSING, PLAIN, WINNING, moves
from tests.support.players import client_of, make_player
from tests.support.races import together

TODAY, DAY = date(2027, 3, 10), timedelta(days=1)


def offered(client, path="/daily/"):
    return re.search(r'data-action="daily" data-date="(.*?)"', client.get(path).text)[1]


def play(client):
    return load(client.post("/daily/play/").url.split("/")[-2])


def test_players_at_utc_plus_13_and_minus_8_each_get_their_own_date_at_eight_in_the_evening(db):
    seeds = set()
    for zone in ("Pacific/Auckland", "America/Los_Angeles"):
        with time_machine.travel(datetime(2027, 1, 15, 20, tzinfo=ZoneInfo(zone)).astimezone(UTC)):
            client = client_of(make_player(time_zone=zone))
            assert offered(client) == offered(client, "/") == "2027-01-15"
            seeds.add(play(client).seed)
    assert seeds == {Day.objects.get(pk="2027-01-15").seed}


def test_at_one_moment_two_zones_have_different_dice_and_the_browsers_zone_counts_unless_one_is_chosen(clock):
    east, west = client_of(make_player()), client_of(make_player(time_zone="America/Los_Angeles"))
    east.cookies["time_zone"] = west.cookies["time_zone"] = "Pacific/Auckland"
    assert (offered(east), offered(west)) == ("2027-03-11", "2027-03-10")
    assert play(east).seed != play(west).seed


def test_a_card_begun_at_2355_and_finished_at_0010_counts_for_its_first_date_and_the_streak_holds(clock, ana):
    client = client_of(ana)
    card(ana, *PLAIN, on=TODAY - DAY)
    clock.run(hours=11, minutes=55)
    duel = card(ana, *WINNING[:4])
    clock.run(minutes=15)
    lobby = client.get("/").text
    assert (offered(client), "Streak: 1 day" in lobby, duel.pk in lobby) == ("2027-03-11", True, True)
    moves(duel, ana, *WINNING[4:])
    assert [each["name"] for each in client.get("/api/daily/2027-03-10/").json()["entries"]] == ["Ana"]
    assert client.get("/api/daily/2027-03-11/").json()["entries"] == []
    assert "Streak: 2 days" in client.get("/").text


@pytest.mark.parametrize("zone", ["Europe/Madrid", "America/Santiago", "America/Havana", "Australia/Lord_Howe"])
def test_summer_time_skips_and_repeats_no_date(zone):
    """In Santiago and Havana it skips or repeats the very midnight."""
    seen = []
    with timezone.override(zone), time_machine.travel(datetime(2027, 1, 1, 12, tzinfo=UTC), tick=False) as traveller:
        for _ in range(366):
            seen.append(timezone.localdate())
            ends = dates.next_midnight().astimezone(UTC)
            traveller.move_to(ends - timedelta(seconds=1))
            assert (timezone.localdate(), dates.has_closed(seen[-1])) == (seen[-1], False)
            traveller.move_to(ends)
    assert seen == [seen[0] + number * DAY for number in range(366)]


def test_the_closing_is_the_only_clock_before_and_after_the_first_roll(clock, ana, beto):
    begun, unrolled = card(ana, "roll", "score chance"), card(beto)
    clock.run(hours=24, minutes=59)
    remind()
    assert (load(begun.pk).is_live, load(unrolled.pk).is_live, is_sealed(TODAY)) == (True, True, True)
    clock.run(minutes=1)
    assert (load(begun.pk).status, load(unrolled.pk).status, is_sealed(TODAY)) == (Status.FINISHED, Status.GONE, False)
    total = begun.seats[0].card.total
    assert [str(each) for each in ana.notices.all()] == [
        f"The daily duel of 2027-03-10 has closed, with {total} points on your card."
    ]


def test_a_card_that_was_given_an_outage_back_keeps_its_date_sealed(clock, ana):
    duel = card(ana, "roll")
    clock.go_down_for(hours=2)
    sweep()
    clock.run(hours=24)
    assert (dates.has_closed(TODAY), is_sealed(TODAY)) == (True, True)
    moves(duel, ana, "close")
    assert not is_sealed(TODAY)


def test_a_player_has_one_card_unless_they_leave_before_seeing_a_die(clock, ana):
    client = client_of(ana)
    left = play(client)
    client.post(f"/duels/{left.pk}/leave/")
    duel = play(client)
    moves(duel, ana, "roll", "close")
    assert (duel != left, duel.seed == left.seed, play(client)) == (True, True, duel)


def test_a_card_that_a_suspension_voided_is_not_dealt_again(clock, ana, mod, django_capture_on_commit_callbacks):
    duel = card(ana, "roll")
    with django_capture_on_commit_callbacks(execute=True):
        suspension = measures.shut_out(mod, "No", ana, DAY)
    measures.undo(mod, "Sorry", suspension)
    assert (play(client_of(ana)), load(duel.pk).status) == (duel, Status.VOID)


@pytest.mark.django_db(transaction=True)
def test_players_who_start_at_once_get_one_seed_and_a_card_each():
    one, other, today = make_player(), make_player(), timezone.localdate()
    services.PAR.player()
    entries = together(*(lambda player=player: services.start(player, today) for player in (one, other, one, other)))
    assert len(set(entries)) == Entry.objects.count() == 2
    assert {entry.duel.seed for entry in entries} == {Day.objects.get().seed}


@pytest.mark.parametrize(
    ("days", "streak"),
    [("FFF", 3), ("FF-", 2), ("F--", 0), ("F-F", 1), ("FCF", 1), ("FFC", 0), ("FFR", 2), ("FRF", 2), ("---", 0)],
)
def test_a_streak_counts_consecutive_full_cards(clock, ana, days, streak):
    """The last is today: full, closed, running, or not played."""
    for days_ago, how in enumerate(reversed(days)):
        if how != "-":
            card(ana, *{"F": PLAIN, "C": ["roll", "close"], "R": ["roll"]}[how], on=TODAY + (5 - days_ago) * DAY)
    assert streak_of(ana, TODAY + 5 * DAY) == streak


def test_only_an_unsealed_date_can_be_practised_and_that_counts_for_nothing(clock, ana, beto):
    ranked, client = card(beto, *LOSING), client_of(ana)
    assert "still sealed" in client.post("/daily/2027-03-10/practice/", follow=True).text
    clock.run(hours=25)
    duel = load(client.post("/daily/2027-03-10/practice/").url.split("/")[-2])
    assert (duel.seed, duel.guest_moves) == (ranked.seed, ranked.guest_moves)
    assert client.post("/bots/ada/").url != duel.get_absolute_url()
    moves(duel, ana, "roll")
    assert client.post("/daily/2027-03-10/practice/").url == duel.get_absolute_url()
    moves(duel, ana, *WINNING[1:])
    assert ("Place 1 of 2" in client.get(f"/duels/{duel.pk}/place/").text, ana.notices.count()) == (True, 0)
    assert client.get(f"/duels/{duel.pk}/ranking/").url == "/daily/2027-03-10/#ranking"
    assert (Entry.objects.filter(player=ana).count(), "Beaten" in client.get("/").text) == (0, False)
    assert duel.pk not in client.get("/players/Ana/duels/").text


@pytest.mark.parametrize("day", ["2027-03-12", "2027-3-1", "20270310", "2027-02-30", "1999-01-01", "2027-W10-3", "x"])
def test_what_is_no_date_or_has_not_begun_anywhere_is_not_found(clock, client, day):
    deal(TODAY)
    answer = client.get(f"/api/daily/{day}/")
    assert (client.get(f"/daily/{day}/").status_code, answer.status_code) == (404, 404)
    assert "YYYY-MM-DD" in answer.json()["error"]
