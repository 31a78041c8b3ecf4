"""Whose date it is, the card's one clock, and streaks."""

import re
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
import time_machine
from django.utils import timezone

from duels.models import Status
from duels.selectors.duels import load
from duels.services.reminders import remind
from duels.services.sweep import sweep
from lobby.daily import dates, services
from lobby.daily.models import Day, Entry
from lobby.daily.seal import is_sealed
from lobby.moderation import measures
from tests.support.daily import card, deal
from tests.support.duels import LOSING, PLAIN, WINNING, moves
from tests.support.players import client_of, make_player
from tests.support.races import together

TODAY, DAY = date(2027, 3, 10), timedelta(days=1)


def offered(client, path="/daily/"):
    return re.search(r'data-action="daily" data-date="(.*?)"', client.get(path).text)[1]


def all_offered(client, path):
    return re.findall(r'data-action="daily" data-date="(.*?)"', client.get(path).text)


def play(client, **fields):
    return load(client.post("/daily/play/", fields).url.split("/")[-2])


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
    page, lobby = client.get("/daily/").text, client.get("/").text
    assert (offered(client), "Streak: 1 day" in page, duel.pk in lobby) == ("2027-03-10", True, True)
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
    ("days", "while_yesterday_is_open", "afterwards"),
    [
        *[("FFF", 3, 3), ("FF-", 2, 2), ("F--", 1, 0), ("F-F", 2, 1), ("F---", 0, 0), ("F-FF", 2, 2)],
        *[("FCF", 1, 1), ("FC-", 0, 0), ("FFC", 0, 0), ("FFR", 2, 2), ("FRF", 2, 1), ("---", 0, 0)],
    ],
)
def test_a_streak_counts_consecutive_full_cards_and_no_date_that_can_still_be_played_breaks_it(
    clock, ana, days, while_yesterday_is_open, afterwards
):
    """The last is today: full, closed, running, or not played."""

    def streak():
        return int(next(iter(re.findall(r"Streak: (\d+)", client_of(ana).get("/daily/").text)), 0))

    for days_ago, how in enumerate(reversed(days)):
        if how != "-":
            card(ana, *{"F": PLAIN, "C": ["roll", "close"], "R": ["roll"]}[how], on=TODAY - days_ago * DAY)
    assert streak() == while_yesterday_is_open
    clock.run(hours=1)
    assert streak() == afterwards


@pytest.mark.parametrize("path", ["/", "/daily/"])
def test_an_unfinished_card_of_an_earlier_date_is_offered_before_todays(clock, ana, path):
    duel, client = card(ana, "roll", on=TODAY - DAY), client_of(ana)
    assert all_offered(client, path) == (["2027-03-09"] if path == "/" else ["2027-03-09", "2027-03-10"])
    assert f'data-date="2027-03-09" href="{duel.get_absolute_url()}"' in client.get(path).text
    moves(duel, ana, *PLAIN[1:])
    assert all_offered(client, path) == ["2027-03-10"]


def test_a_player_who_misses_midnight_by_a_minute_plays_that_date_and_keeps_the_streak(clock, ana):
    card(ana, *PLAIN, on=TODAY - DAY)
    clock.run(hours=12, minutes=1)
    client = client_of(ana)
    assert (all_offered(client, "/"), all_offered(client, "/daily/")) == (["2027-03-10"], ["2027-03-11", "2027-03-10"])
    duel = play(client, date="2027-03-10")
    assert play(client, date="2027-03-10") == duel
    moves(duel, ana, *PLAIN)
    assert (Entry.objects.get(duel=duel).day_id, "Streak: 2 days" in client.get("/").text) == (TODAY, True)


def test_a_date_that_a_flight_west_across_the_date_line_skipped_can_be_played(clock, ana):
    client = client_of(ana)
    clock.go_down_for(hours=-1.5)
    client.cookies["time_zone"] = "Pacific/Pago_Pago"
    assert offered(client) == "2027-03-09"
    moves(play(client), ana, *PLAIN)
    clock.run(hours=1)
    client.cookies["time_zone"] = "Pacific/Apia"
    assert all_offered(client, "/daily/") == ["2027-03-11", "2027-03-10"]
    for day in ("2027-03-10", "2027-03-11"):
        moves(play(client, date=day), ana, *PLAIN)
    assert "Streak: 3 days" in client.get("/daily/").text


def test_a_date_stays_begun_for_a_player_who_has_a_card_on_a_later_one_and_flies_east(clock, ana):
    client = client_of(ana)
    clock.go_down_for(hours=-1.5)
    client.cookies["time_zone"] = "Pacific/Kiritimati"
    play(client)
    client.cookies["time_zone"] = "Pacific/Pago_Pago"
    assert all_offered(client, "/daily/") == ["2027-03-11", "2027-03-09"]
    assert all_offered(client, "/daily/2027-03-10/") == ["2027-03-10"]
    assert Entry.objects.get(duel=play(client, date="2027-03-10")).day_id == TODAY


def test_without_a_streak_at_stake_an_open_date_gets_only_a_link_on_the_daily_page(clock, ana):
    client, link = client_of(ana), "is still open"
    assert all_offered(client, "/") == all_offered(client, "/daily/") == ["2027-03-10"]
    assert (link in client.get("/").text, link in client.get("/daily/").text) == (False, True)
    assert all_offered(client, "/daily/2027-03-09/") == ["2027-03-09"]
    clock.run(hours=1)
    assert (link in client.get("/daily/").text, all_offered(client, "/daily/2027-03-09/")) == (False, [])


@pytest.mark.parametrize(
    ("day", "why"),
    [("2027-03-08", "has closed"), ("2027-03-11", "has not begun"), ("2031-01-01", "not a date"), ("\0", "not a date")],
)
def test_a_date_that_has_closed_or_has_not_begun_for_the_player_is_refused_with_the_reason(clock, ana, day, why):
    assert why in client_of(ana).post("/daily/play/", {"date": day}, follow=True).text
    assert (Entry.objects.count(), Day.objects.count()) == (0, 0)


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
