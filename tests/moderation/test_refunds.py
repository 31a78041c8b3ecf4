"""A ban for cheating annuls the cheat's recent rated wins, and undoing it brings them back."""

import re

import pytest

from accounts.models import Measure, Notice, User
from accounts.players.data import erase
from config.operations.audit import findings
from duels.models import Duel, Rating
from duels.ratings import rankings
from lobby.moderation import measures
from lobby.moderation.cheating.refunds import make_due_refunds
from tests.support import tournaments
from tests.support.duels import quick_win
from tests.support.pages import words
from tests.support.players import client_of, make_moderator, make_player, strength_of
from tests.support.races import together

pytestmark = pytest.mark.scaled


def annulled():
    return set(Duel.objects.filter(annulled=True))


def told(player):
    return [str(each) for each in Notice.objects.filter(player=player, kind__startswith="refund").order_by("pk")]


def form_for(moderator, player):
    return words(client_of(moderator).get(f"/admin/accounts/user/{player.pk}/ban-{player.pk}/"))


def the_ban():
    return Measure.objects.filter(kind="ban").latest("pk")


def test_only_rated_wins_of_the_last_30_days_are_annulled(clock, act, mod, ana, beto, cleo):
    quick_win(ana, beto)
    clock.run(days=1)
    wins = {quick_win(ana, beto), quick_win(ana, beto), quick_win(ana, cleo)}
    quick_win(ana, cleo, rated=False), quick_win(cleo, ana), quick_win(beto, cleo)
    clock.run(days=29, hours=12)
    assert "it annuls 3 rated wins, over Beto, Cleo." in form_for(mod, ana)
    act(ana, "ban", is_for_cheating="on")
    assert annulled() == wins
    assert list(findings(lambda *progress: None)) == []


def test_a_ban_for_another_reason_annuls_nothing(act, ana, beto):
    quick_win(ana, beto)
    act(ana, "ban")
    assert (annulled(), told(beto)) == (set(), [])


def test_each_victim_is_told_once_what_strength_came_back_and_again_when_it_is_undone(act, ana, beto, cleo):
    quick_win(ana, beto), quick_win(ana, beto), quick_win(ana, cleo)
    before = {each: strength_of(each) for each in (ana, beto, cleo)}
    act(ana, "ban", is_for_cheating="on")
    assert {strength_of(each) for each in before} == {1500}
    assert rankings.wins_this_month(ana.pk) == 0
    act(the_ban(), "undo")
    assert ({each: strength_of(each) for each in before}, annulled()) == (before, set())
    for victim in (beto, cleo):
        was = before[victim]
        assert told(victim) == [
            f"Your strength goes from {was} to 1500 (+{1500 - was}). "
            "Ana was banned for cheating, so your recent rated losses to them are annulled.",
            f"Your strength goes from 1500 to {was} (-{1500 - was}). "
            "A moderator undid the ban on Ana, so your duels with them count again.",
        ]
    assert list(findings(lambda *progress: None)) == []


def test_the_undo_leaves_alone_what_a_moderator_ruled_on_singly(act, mod, ana, beto):
    earlier, restored, again, plain = (quick_win(ana, beto) for _ in range(4))
    act(earlier, "annul")
    act(ana, "ban", is_for_cheating="on")
    for duel in (restored, again):
        act(Measure.objects.get(duel_id=duel.pk), "undo")
    act(again, "annul")
    assert annulled() == {earlier, again, plain}
    ban = the_ban()
    assert "1 win that the ban annulled counts" in words(
        client_of(mod).get(f"/admin/accounts/measure/{ban.pk}/undo-{ban.pk}/")
    )
    act(ban, "undo")
    assert annulled() == {earlier, again}


def test_a_moderator_gets_nothing_back_by_their_own_ruling_but_a_colleague_who_lost_does(act, mod, ana, beto):
    quick_win(ana, mod)
    tournament = tournaments.started([ana, beto], rounds=2, rated=True)
    tournaments.win(tournaments.duel_of(tournament, ana), ana)
    tournament.entrants.create(player=mod)
    over_a_colleague = quick_win(ana, make_moderator())
    assert "2 rated wins stay, because they are over you or in a tournament of yours" in form_for(mod, ana)
    act(ana, "ban", is_for_cheating="on")
    assert annulled() == {over_a_colleague}


def test_a_win_in_a_tournament_is_annulled_and_the_form_says_so(act, mod, ana, beto):
    duel = tournaments.win(tournaments.duel_of(tournaments.started([ana, beto], rounds=1, rated=True), ana), ana)
    assert "That includes play in “Club night”" in form_for(mod, ana)
    act(ana, "ban", is_for_cheating="on")
    assert annulled() == {duel}


def test_the_job_makes_the_refunds_that_a_crash_left_and_none_for_a_ban_that_was_undone_meanwhile(mod, ana, beto, cleo):
    kept, cheated = quick_win(ana, beto), quick_win(cleo, beto)
    measures.undo(mod, "Sorry", measures.ban(mod, "Solver", ana, True))  # Nothing runs after the commit here.
    measures.ban(mod, "Solver", cleo, True)
    make_due_refunds()
    assert (kept in annulled(), cheated in annulled(), len(told(beto))) == (False, True, 1)


@pytest.mark.thorough
def test_many_wins_are_annulled_twenty_at_a_time_and_an_undo_in_between_restores_those(clock, act, ana, beto, cleo):
    for _ in range(5):
        clock.run(days=2)
        for victim in [beto] * 5 + [cleo] * 4:
            quick_win(ana, victim)
    before = strength_of(beto)
    act(ana, "ban", is_for_cheating="on")
    assert len(annulled()) == 20
    act(the_ban(), "undo")
    act(ana, "ban", is_for_cheating="on", reason="After all")
    for _ in range(5):
        make_due_refunds()
    assert (len(annulled()), strength_of(beto), strength_of(cleo)) == (45, 1500, 1500)
    assert sum(int(re.search(r"\((.\d+)\)", text)[1]) for text in told(beto)) == 1500 - before


@pytest.mark.thorough
def test_a_new_ban_also_covers_the_wins_that_the_job_has_yet_to_restore(mod, ana, beto):
    wins = {quick_win(ana, beto) for _ in range(3)}
    first = measures.ban(mod, "Solver", ana, True)
    make_due_refunds()
    measures.undo(mod, "Wrong words", first)
    measures.ban(mod, "Copying a solver", ana, True)
    make_due_refunds()
    assert (annulled(), strength_of(beto), "Ana was banned" in told(beto)[-1]) == (wins, 1500, True)


def test_a_cheat_who_deletes_the_account_first_can_still_be_banned_for_the_wins(act, mod, ana, beto, cleo):
    win = quick_win(ana, beto)
    erase(ana), erase(cleo)
    assert "no longer possible" in words(act(cleo, "ban")) + words(act(ana, "warn"))
    act(ana, "ban", is_for_cheating="on")
    assert (annulled(), Measure.objects.exclude(kind="annul").count()) == ({win}, 1)
    act(the_ban(), "undo")
    assert (annulled(), User.objects.get(pk=ana.pk).is_active) == (set(), False)


def test_a_colleague_can_annul_a_banned_players_win_over_a_moderator_and_only_then(act, mod, ana):
    duel, colleague = quick_win(ana, mod), make_moderator()
    act(duel, "annul", by=colleague)
    act(ana, "ban", is_for_cheating="on")
    act(duel, "annul")
    assert annulled() == set()
    act(duel, "annul", by=colleague)
    assert annulled() == {duel}


def test_undoing_a_colleagues_ban_restores_no_duel_of_ones_own_tournament(act, mod, ana, beto):
    tournament = tournaments.started([ana, beto], rounds=2, rated=True)
    duel = tournaments.win(tournaments.duel_of(tournament, ana), ana)
    tournament.entrants.create(player=mod)
    act(ana, "ban", by=make_moderator(), is_for_cheating="on")
    assert "A colleague can undo it" in words(act(the_ban(), "undo"))
    assert annulled() == {duel}


def test_the_refund_stands_when_the_cheat_or_a_victim_deletes_the_account(act, mod, ana, beto, cleo):
    wins = {quick_win(ana, beto), quick_win(ana, cleo)}
    erase(cleo)
    act(ana, "ban", is_for_cheating="on", reason="Ana used a solver")
    erase(ana)
    make_due_refunds()
    assert annulled() == wins
    assert "Deleted player was banned" in told(beto)[0]
    assert "Ana" not in client_of(mod).get("/admin/accounts/measure/").text


@pytest.mark.django_db(transaction=True)
def test_two_clicks_and_the_job_at_once_refund_once():
    moderator, cheat, victims = make_moderator(), make_player(), [make_player() for _ in range(3)]
    for victim in victims * 2:
        quick_win(cheat, victim)
    together(*[lambda: measures.ban(moderator, "Solver", cheat, True)] * 2, make_due_refunds)
    assert [len(told(each)) for each in victims] == [1, 1, 1]
    assert {round(each.mu) for each in Rating.objects.all()} == {1500}
