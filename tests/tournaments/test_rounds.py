"""A tournament's course, by its job and its clocks."""

from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.players import data
from config.operations import audit
from duels.models import Duel, Rating, Status
from duels.models.terms import Clock
from duels.reviews.cards import review_backlog
from duels.selectors.duels import load
from duels.services import play
from duels.services.reminders import remind
from lobby.admission import checks as admission
from lobby.moderation import measures
from lobby.selectors import open_tables
from lobby.services import departures
from lobby.tournaments.management import audit as of_tournaments
from lobby.tournaments.models import Entrant, Pairing, Tournament
from lobby.tournaments.rules.standings import best_play
from lobby.tournaments.selectors.state import read_state
from lobby.tournaments.services import entries, organising
from tests.support.duels import PLAIN, moves, quick_win, refused, table
from tests.support.players import make_player, strength_of
from tests.support.tournaments import (
    advanced,
    duels_in_play,
    fresh,
    inbox_of,
    marks_of,
    opened,
    play_out,
    play_round,
    standing_of,
    start,
    started,
    win,
)


@pytest.fixture(autouse=True)
def _the_audit_agrees(db, request):
    yield
    if "damage" not in request.node.name:
        assert list(of_tournaments.findings(lambda *_: None)) == []


def places(tournament):
    return dict(tournament.entrants.values_list("player", "place"))


def test_the_next_round_starts_thirty_seconds_after_the_last_result(clock):
    tournament = started(4)
    first, last = duels_in_play(tournament)
    assert first.seed != last.seed
    win(first)
    clock.run(seconds=60)
    assert advanced(tournament).has_a_round_in_play
    win(last)
    advanced(tournament)
    clock.run(seconds=29)
    assert advanced(tournament).round == 1
    clock.run(seconds=1)
    assert (advanced(tournament).round, len(duels_in_play(tournament))) == (2, 2)


def test_it_waits_for_the_last_rounds_last_duel_and_counts_it(clock):
    tournament = started(4, rounds=1)
    first, last = duels_in_play(tournament)
    win(first)
    moves(moves(last, last.host, "roll"), last.guest, "roll", "score chance")
    clock.run(minutes=14)
    assert advanced(tournament).status == "running"
    clock.run(minutes=1)
    assert advanced(tournament).status == "finished"
    assert marks_of(tournament, last.guest) == ["win"]
    assert inbox_of(last.guest)[-1].startswith("Your tournament is over. Your place: ")
    assert list(audit.findings(lambda *progress: None)) == []


@pytest.mark.parametrize(("size", "played"), [(2, 1), (3, 3), (5, 5), (6, 5)])
def test_rounds_are_cut_to_the_field_and_each_meets_every_other_once(size, played):
    tournament = play_out(started(size, rounds=11))
    pairs = [frozenset(each) for each in tournament.pairings.values_list("host", "guest")]
    assert (tournament.rounds, len(pairs), len(set(pairs))) == (played, *[played * ((size + 1) // 2)] * 2)


def test_a_set_time_starts_it_unless_it_is_held(clock):
    in_an_hour = timezone.now() + timedelta(hours=1)
    punctual, held, released = (opened(2, starts_at=in_an_hour) for _ in range(3))
    for each in (held, released):
        organising.hold(each.pk, each.organiser)
    organising.release(released.pk, released.organiser)
    clock.run(minutes=59)
    assert advanced(punctual).status == fresh(released).status == "open"
    clock.run(minutes=1)
    assert [advanced(each).status for each in (punctual, held, released)] == ["running", "open", "running"]


def test_a_no_show_forfeits_whatever_the_opponent_does_and_is_paused_until_back(clock):
    tournament = started(4)
    duel, other = duels_in_play(tournament)
    win(other)
    clock.run(seconds=170)
    moves(duel, duel.host, "roll")
    clock.run(seconds=9)
    assert load(duel.pk).is_live
    clock.run(seconds=1)
    advanced(tournament)
    assert (load(duel.pk).status, open_tables()) == (Status.VOID, [])
    assert (standing_of(tournament, duel.host)[2:4], marks_of(tournament, duel.guest)) == ((2, 0), ["forfeited"])
    assert strength_of(duel.host) == strength_of(duel.guest) == 1500
    assert inbox_of(duel.host) == [f"{duel.guest} forfeited round 1, so the point is yours."]
    assert inbox_of(duel.guest) == ["You forfeited round 1. You sit out until you say that you are back."]
    play_round(start(tournament))
    entries.join(tournament.pk, duel.guest)
    assert marks_of(start(tournament), duel.guest) == ["forfeited", "missed", "playing"]


def test_if_both_miss_the_first_roll_neither_scores(clock):
    tournament = started(2)
    (duel,) = duels_in_play(tournament)
    clock.run(minutes=3)
    assert [each.points for each in read_state(advanced(tournament)).standings] == [0, 0]
    assert inbox_of(duel.host)[0] == inbox_of(duel.guest)[0] == "You forfeited round 1, the last."


def test_leaving_before_the_first_roll_is_a_forfeit_of_ones_own():
    tournament = started(2)
    (duel,) = duels_in_play(tournament)
    play.leave(duel, duel.host_id)
    assert marks_of(advanced(tournament), duel.guest) == ["forfeit_won"]


def test_on_the_long_clock_the_first_roll_has_a_day_and_one_reminder(clock):
    tournament = started(2, clock=Clock.LONG)
    (duel,) = duels_in_play(tournament)
    for hours in (1, 22.5):
        clock.run(hours=hours)
        remind()
    paired, reminder = inbox_of(duel.host)
    assert paired.endswith("Roll within a day.")
    assert reminder.endswith("or you forfeit.")
    assert load(duel.pk).is_live
    clock.run(minutes=30)
    assert advanced(tournament).is_over


@pytest.mark.parametrize("has_rolled", [False, True])
def test_a_duel_voided_by_a_ban_is_that_players_forfeit(mod, has_rolled):
    tournament = started(4)
    duel = duels_in_play(tournament)[0]
    moves(duel, duel.host, *["roll"] * has_rolled)
    ban = measures.shut_out(mod, "No", duel.host)
    departures.remove_from_tables(duel.host)
    measures.undo(mod, "Sorry", ban)  # even before the job has looked
    play_round(tournament)
    assert (marks_of(tournament, duel.host), marks_of(tournament, duel.guest)) == (["forfeited"], ["forfeit_won"])


def test_the_round_ends_when_a_moderator_closes_a_duel(mod):
    tournament = started(4)
    duel = duels_in_play(tournament)[0]
    measures.close_table(mod, "No", moves(duel, duel.host, "roll"))
    assert play_round(tournament).due_at
    assert marks_of(start(tournament), duel.host) == marks_of(tournament, duel.guest) == ["nothing", "playing"]


@pytest.mark.parametrize(("has_rolled", "mark"), [(False, "forfeit_won"), (True, "win")])
def test_the_round_ends_when_a_player_is_deleted(has_rolled, mark):
    tournament = started(4)
    duel, other = duels_in_play(tournament)
    moves(moves(duel, duel.host, *["roll"] * has_rolled), duel.guest, *PLAIN)
    data.erase(duel.host)
    departures.remove_from_tables(duel.host)
    win(other)
    assert advanced(tournament).due_at
    assert marks_of(tournament, duel.guest) == [mark]
    assert marks_of(start(tournament), duel.host)[1] == "missed"


def test_an_annulled_duel_gives_nothing_even_after_the_end_until_it_is_restored(mod):
    tournament = started(2)
    duel = win(duels_in_play(tournament)[0])
    assert places(advanced(tournament)) == {duel.host_id: 1, duel.guest_id: 2}
    annulment = measures.annul(mod, "Fixed", duel)
    assert places(advanced(tournament)) == {duel.host_id: 1, duel.guest_id: 1}
    assert standing_of(tournament, duel.host)[2:4] == (0, 0)
    measures.undo(mod, "It was not", annulment)
    assert places(advanced(tournament)) == {duel.host_id: 1, duel.guest_id: 2}


def test_who_joins_in_round_two_has_not_played_round_one_and_it_is_worth_nothing(ana, beto):
    tournament = start(play_round(started(8, rounds=5)))
    entries.join(tournament.pk, ana)
    assert (marks_of(tournament, ana), standing_of(tournament, ana).points) == (["missed", "missed"], 0)
    start(play_round(tournament))
    assert marks_of(tournament, ana)[2] != "missed"
    with refused("too_late"):
        entries.join(tournament.pk, beto)


def test_with_one_player_a_round_waits_for_another_and_after_a_day_it_ends(clock):
    lucky, lonely = tournaments = [play_round(started(4)) for _ in range(2)]
    for tournament in tournaments:
        for entrant in tournament.entrants.order_by("pk")[1:]:
            entries.pause(tournament.pk, entrant.player)
    clock.run(seconds=30)
    assert advanced(lucky).is_short
    clock.run(hours=23)
    entries.join(lucky.pk, lucky.entrants.order_by("pk").last().player)
    advanced(lucky)
    clock.run(seconds=30)
    assert (advanced(lucky).round, fresh(lonely).status) == (2, "running")
    clock.run(hours=1)
    assert (advanced(lonely).status, lonely.rounds, lonely.cancelled) == ("finished", 1, False)


def test_a_round_that_lacks_players_goes_on_when_a_suspension_ends(clock, mod, ana, beto):
    tournament = opened([ana, beto], starts_at=timezone.now() + timedelta(hours=1))
    ban = measures.shut_out(mod, "No", ana)
    clock.run(hours=1)
    assert advanced(tournament).is_short
    measures.undo(mod, "Sorry", ban)
    assert advanced(tournament).due_at == timezone.now() + timedelta(seconds=30)


def test_a_no_show_in_a_cancelled_tournament_only_voids_the_duel(clock, mod):
    tournament = started(2)
    (duel,) = duels_in_play(tournament)
    measures.cancel_tournament(mod, "Spam", tournament)
    moves(duel, duel.host, "roll")
    clock.run(minutes=3)
    advanced(tournament)
    assert inbox_of(duel.host)[-1] == "A duel of yours is void, and counts for nothing."


def test_an_outage_gives_back_the_first_roll_and_the_break_but_moves_no_appointment(clock):
    appointed = opened(2, starts_at=timezone.now() + timedelta(hours=3))
    in_a_break, rolling = play_round(started(4)), started(2)
    clock.go_down_for(hours=2)
    assert (advanced(in_a_break).round, fresh(appointed).due_at) == (1, appointed.starts_at)
    clock.run(seconds=30)
    assert (advanced(in_a_break).round, len(duels_in_play(rolling))) == (2, 1)


def test_the_limit_on_cards_does_not_apply_and_a_pair_past_its_daily_limit_plays_casually(ana, beto, monkeypatch):
    monkeypatch.setattr(admission, "MAX_RATED_PER_PAIR", 1)
    quick_win(ana, beto)
    while admission.as_candidate(ana).has_room:
        moves(table(ana, make_player()), ana, "roll")
    assert [duel.rated for each in (started([ana, beto]), started(2)) for duel in duels_in_play(each)] == [False, True]


def test_the_maximum_strength_is_asked_on_joining_only(ana, beto):
    tournament = opened([ana, beto], max_strength=1600, blind=True, jokers=0)
    with refused("too_strong"):
        entries.join(tournament.pk, make_player(strength=1601))
    Rating.objects.filter(player=ana).update(mu=1900)
    (duel,) = duels_in_play(start(tournament))
    assert (duel.max_strength, duel.blind, duel.jokers) == (None, True, 0)


def test_giving_up_early_does_not_earn_best_play():
    tournament = started(4, rounds=1)
    earnest, hasty = duels_in_play(tournament)
    win(earnest, in_full=True), win(hasty)
    review_backlog()
    (best,) = best_play(read_state(advanced(tournament)).standings)
    assert best.player_id in earnest.player_ids


def test_one_tournaments_damage_stops_no_other(clock, caplog):
    broken, sound = (play_round(started(4)) for _ in range(2))
    Tournament.objects.filter(pk=broken.pk).update(draw=5)
    clock.run(seconds=30)
    assert (advanced(broken).round, fresh(sound).round) == (1, 2)
    assert f"Tournament {broken.pk} could not go on" in caplog.text


@pytest.mark.parametrize(
    ("damage", "finding"),
    [
        (lambda: Entrant.objects.update(place=1), "its places differ"),
        (lambda: Pairing.objects.all().delete(), "belongs to no round"),
        (lambda: Pairing.objects.update(round=2), "not those of its rounds"),
        (lambda: Pairing.objects.update(forfeits=[0]), "forfeits that do not fit"),
        (lambda: Pairing.objects.update(guest=make_player()), "the duel of other players"),
        (lambda: Duel.objects.update(status="playing"), "counted as over"),
        (lambda: Tournament.objects.update(status="running"), "waits for a round that is over"),
    ],
)
def test_the_audit_finds_damage(damage, finding):
    play_out(started(2))
    damage()
    assert finding in " ".join(audit.findings(lambda *progress: None))
