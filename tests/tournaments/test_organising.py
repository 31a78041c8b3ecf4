"""What organisers, players and moderators can do, and what they are refused."""

from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import Measure
from accounts.players import data as player_data
from duels.models.terms import Terms
from lobby.moderation import measures
from lobby.moderation.models import Report
from lobby.moderation.views.reports import file_report
from lobby.services.departures import block
from lobby.tournaments.management import audit
from lobby.tournaments.models import Tournament
from lobby.tournaments.services import admission, entries, organising
from tests.support.downloads import export
from tests.support.duels import moves, refused
from tests.support.players import client_of, make_moderator, make_player
from tests.support.tournaments import (
    advanced,
    duels_in_play,
    fresh,
    inbox_of,
    marks_of,
    opened,
    play_out,
    play_round,
    start,
    started,
    win,
)

pytestmark = pytest.mark.scaled


def press(player, tournament, button):
    return client_of(player).post(f"/tournaments/{tournament.pk}/{button}/", follow=True).text


def create(player, **fields):
    return client_of(player).post("/tournaments/new/", {"name": "Club night", "rounds": 3} | fields)


def test_a_name_and_rounds_open_one_with_the_usual_terms_and_the_organiser_does_not_play(ana):
    answer = create(ana, name="  Cafe\u0301   de  Lola 👩‍👩‍👧 ")
    tournament = Tournament.objects.get()
    assert (answer.url, tournament.name) == (f"/tournaments/{tournament.pk}/", "Café de Lola 👩‍👩‍👧")
    assert (tournament.terms, tournament.entrants.count()) == (Terms(), 0)


@pytest.mark.parametrize(
    "wrong",
    [
        *({"name": name} for name in ("", "x" * 61, "a\u202eb", "a\x1bb", "\u200d", "\u3164", "…")),
        *({"rounds": rounds} for rounds in ("", 0, 12, "2.5")),
        *({"starts_at": when} for when in ("2020-01-01T10:00", "9999-12-31T23:59", "0001-01-01T00:00", "soon")),
        {"clock": 1},
    ],
)
def test_a_wrong_field_is_named_and_the_rest_is_kept(ana, wrong):
    answer = create(ana, max_strength=1777, **wrong)
    assert (answer.context["form"].errors.keys(), 'value="1777"' in answer.text) == (wrong.keys(), True)
    assert not Tournament.objects.exists()


def test_a_start_is_given_in_the_organisers_time_zone(db):
    day = timezone.now().date() + timedelta(days=2)
    create(make_player(time_zone="Asia/Tokyo"), starts_at=f"{day}T19:00")
    assert Tournament.objects.get().starts_at.isoformat() == f"{day}T10:00:00+00:00"


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("rounds=4&clock=900", "about 40 min, and 1 h 15 min at most"),
        ("rounds=1&clock=300", "about 5 min, and 10 min at most"),
        ("rounds=3&clock=259200", "up to 12 days"),
        ("rounds=99", "1 to 11 rounds"),
    ],
)
def test_the_form_says_how_long_it_will_take(db, client, query, words):
    assert words in client.get(f"/tournaments/new/length/?{query}").text.replace("\xa0", " ")


def test_three_at_a_time(ana):
    first, *_ = (opened(0, organiser=ana) for _ in range(3))
    assert "organising 3 tournaments already" in create(ana).text
    assert "organising 3 tournaments already" in client_of(ana).get("/tournaments/new/").text
    organising.end(first.pk, ana)
    assert create(ana).status_code == 302


def test_a_full_tournament_takes_a_player_again_once_one_has_gone(ana, beto, cleo, monkeypatch):
    monkeypatch.setattr(admission, "MOST_PLAYERS", 2)
    tournament = opened([ana, beto])
    assert "it takes 2 players" in press(cleo, tournament, "join")
    organising.set_removed(tournament.pk, tournament.organiser, ana.pk, True)
    assert "You are in." in press(cleo, tournament, "join")
    with refused("full"):
        organising.set_removed(tournament.pk, tournament.organiser, ana.pk, False)


@pytest.mark.parametrize("button", ["start", "hold", "release", "end", "players/{}/remove", "players/{}/readmit"])
def test_only_the_organiser_has_the_controls(ana, beto, button):
    tournament = opened([ana, beto])
    before = list(Tournament.objects.values()), list(tournament.entrants.values())
    assert "Only the organiser can do that." in press(ana, tournament, button.format(beto.pk))
    assert (list(Tournament.objects.values()), list(tournament.entrants.values())) == before


def test_starting_needs_two_players_and_no_round_in_play_but_not_the_job(ana):
    tournament = opened([ana, *(make_player() for _ in range(3))])
    assert "needs two players" in press((alone := opened([ana])).organiser, alone, "start")
    press(tournament.organiser, tournament, "start")
    assert "Round 1 is still being played." in press(tournament.organiser, tournament, "start")
    for duel in duels_in_play(tournament):
        win(duel)
    assert "Round 2 of 3" in press(tournament.organiser, tournament, "start")


def test_a_held_round_waits_and_once_released_has_a_whole_break(clock):
    tournament = started(4)
    press(tournament.organiser, tournament, "hold")
    play_round(tournament)
    clock.run(days=2)
    assert advanced(tournament).round == 1
    press(tournament.organiser, tournament, "release")
    assert advanced(tournament).round == 1
    clock.run(seconds=30)
    assert advanced(tournament).round == 2


def test_ending_waits_for_the_running_round_and_closes_no_card(db):
    running, in_a_break, unstarted = started(4), play_round(started(4)), opened(2)
    for each in (running, in_a_break, unstarted):
        press(each.organiser, each, "end")
    assert (advanced(running).is_over, len(duels_in_play(running))) == (False, 2)
    ends = [
        (each.status, each.round, each.cancelled)
        for each in (play_round(running), *map(fresh, (in_a_break, unstarted)))
    ]
    assert ends == [("finished", 1, False), ("finished", 1, False), ("finished", 0, True)]
    assert inbox_of(unstarted.entrants.first().player) == ["A tournament of yours was called off before it began."]


def test_a_removed_player_finishes_their_duel_keeps_its_point_and_cannot_return_by_themselves(db):
    tournament = started(4)
    duel = duels_in_play(tournament)[0]
    player = moves(duel, duel.host, "roll").host
    press(tournament.organiser, tournament, f"players/{player.pk}/remove")
    with refused("removed"):
        entries.join(tournament.pk, player)
    moves(moves(duel, player, "score chance", "close"), duel.guest, "roll", "close")
    play_round(start(play_round(tournament)))
    press(tournament.organiser, tournament, f"players/{player.pk}/readmit")
    assert marks_of(start(tournament), player) == ["win", "missed", "playing"]


def test_joining_and_pausing_twice_are_once_and_leaving_is_for_before_the_start(ana, beto):
    tournament = opened([ana, beto, make_player(), make_player()])
    for button in ("leave", "leave", "join", "join", "pause", "pause"):
        assert "toast error" not in press(ana, tournament, button)
    assert marks_of(start(tournament), ana) == ["missed"]
    assert "You can pause instead." in press(beto, tournament, "leave")
    assert "You have not joined" in press(make_player(), tournament, "pause")


def test_without_its_organiser_an_open_one_is_called_off_and_a_running_one_goes_on(ana, clock):
    unstarted, running = opened(2, organiser=ana, name="La copa de ANA"), play_round(started(4, organiser=ana))
    organising.hold(running.pk, ana)
    player_data.erase(ana)
    assert (advanced(unstarted).cancelled, unstarted.name) == (True, "La copa de […]")
    clock.run(seconds=30)
    assert advanced(running).round == 2


def test_the_download_has_what_a_player_organised_and_played(ana, beto):
    tournament = play_out(started([ana, beto], organiser=ana))
    data = export(ana)
    assert [each["name"] for key in ("tournaments_organised", "tournaments") for each in data[key]] == [
        "Club night"
    ] * 2
    assert data["tournament_rounds"] == [
        {"tournament": tournament.pk, "round": 1, "duel_id": tournament.pairings.get().duel_id, "forfeited": False}
    ]


def test_places_stay_as_they_were_when_players_go_afterwards(ana, beto, mod):
    tournament = opened([ana, beto, make_player(), make_player()])
    entries.pause(tournament.pk, ana)
    ban = measures.shut_out(mod, "No", beto)
    play_out(start(tournament))
    player_data.erase(ana)
    measures.undo(mod, "Sorry", ban)
    assert (list(audit.findings(lambda *_: None)), tournament.entrants.exclude(place=None).count()) == ([], 2)


def test_a_report_leads_a_moderator_to_rename_it(ana, mod):
    tournament = opened(name="Something rude!" * 4)
    client_of(ana).post(f"/tournaments/{tournament.pk}/report/", {"reason": "name"})
    case, client = f"/admin/moderation/report/{Report.objects.get().pk}/", client_of(mod)
    assert "Something rude" in client.get(case).text
    client.post(f"{case}retitle-{tournament.pk}/", {"reason": "Rude", "name": "Tuesday"})
    entry = Measure.objects.get()
    assert (entry.old_name, fresh(tournament).name) == ("Something rude!" * 4, "Tuesday")
    assert (Report.objects.get().handled_with, entry.player) == (entry, tournament.organiser)
    assert inbox_of(tournament.organiser) == ["A moderator renamed your tournament: Rude"]
    assert "Tuesday" in client.get(f"/admin/accounts/measure/{entry.pk}/").text
    assert "Tuesday" in client.get("/admin/tournaments/tournament/?q=esda").text


def test_a_cancelled_one_pairs_no_more_gives_no_places_and_lets_its_duels_end(mod, clock, client):
    running, over = started(4), play_out(started(2))
    for each in (running, over):
        measures.cancel_tournament(mod, "Spam", each)
    player = duels_in_play(running)[0].host
    play_round(running)
    clock.run(seconds=30)
    assert (advanced(running).round, list(audit.findings(lambda *_: None))) == (1, [])
    assert "A moderator cancelled a tournament of yours: Spam" in inbox_of(player)
    for path in ("/", "/tournaments/", "/tournaments/?finished", over.entrants.first().player.get_absolute_url()):
        assert "Club night" not in client.get(path).text
    with refused("done_already"):
        measures.cancel_tournament(mod, "Spam", running)


@pytest.mark.django_db(transaction=True)
def test_a_moderator_cannot_touch_a_colleagues_tournament(mod):
    tournament = opened(organiser=make_moderator())
    with refused("out_of_reach"):
        measures.cancel_tournament(mod, "No", tournament)
    assert not fresh(tournament).cancelled


@pytest.mark.django_db(transaction=True)
def test_nor_cancel_one_that_they_play_in(mod, ana):
    with refused("own_tournament"):
        measures.cancel_tournament(mod, "I lost", play_out(started([mod, ana])))


def test_a_ban_leaves_the_report_of_a_name_that_is_still_up(ana, mod):
    tournament = started(2)
    report = file_report(ana, tournament.organiser, "", "name", tournament_id=tournament.pk)
    measures.shut_out(mod, "Something else", tournament.organiser)
    assert list(Report.objects.waiting()) == [report]


def test_a_banned_player_takes_no_place(ana, beto, mod, monkeypatch):
    monkeypatch.setattr(admission, "MOST_PLAYERS", 1)
    tournament = opened([ana])
    measures.shut_out(mod, "No", ana)
    assert 'id="join"' in client_of(beto).get(tournament.get_absolute_url()).text
    assert "You are in." in press(beto, tournament, "join")


def test_removing_again_and_again_leaves_one_notice_and_across_a_block_none(ana, beto):
    tournament = opened([ana, beto])
    block(beto, tournament.organiser)
    for is_removed in (True, False, True, False, True):
        for player in (ana, beto):
            organising.set_removed(tournament.pk, tournament.organiser, player.pk, is_removed)
    assert (len(inbox_of(ana)), inbox_of(beto)) == (1, [])
    assert (
        client_of(tournament.organiser).post(f"/tournaments/{tournament.pk}/players/{10**30}/remove/").status_code
        == 404
    )


@pytest.mark.parametrize(("name", "left"), [("a" + " \u0301" * 29, "a \u0301 \u0301"), ("æb " * 19 + "æb", "[…] […]")])
def test_no_title_keeps_its_organiser_from_being_deleted(mod, name, left):
    tournament = opened(0, organiser=make_player("Aeb"), name=name)
    measures.warn(mod, "No", tournament.organiser)
    player_data.erase(tournament.organiser)
    assert fresh(tournament).name.startswith(left)
    assert len(tournament.name) <= 60
