"""A bad card cannot be dodged, and nobody plays against, or is ranked by, a ghost."""

from datetime import timedelta

import pytest

from accounts.models import User
from config.operations.audit import findings
from duels.models import NEW_SIGMA, Rating, Status
from duels.reviews.cards import review_backlog
from duels.selectors.duels import load
from duels.services.play import leave
from lobby.moderation import measures
from lobby.moderation.models import Suspicion
from lobby.services.departures import block, finish_departures, unblock
from lobby.services.tables import join
from tests.support.duels import PLAIN, WINNING, finished, moves, quick_win, refused, table
from tests.support.players import PASSWORD, client_of, make_player


def rating_of(player):
    return Rating.objects.get(player=player)


@pytest.mark.parametrize("limit", [None, 1600])
def test_a_hosts_limit_never_changes(ana, beto, limit):
    duel = moves(table(ana, max_strength=limit), ana, "roll", "close")
    assert leave(join(duel, beto), beto.pk).max_strength == limit


def test_a_block_does_not_cover_a_table_at_which_the_host_had_rolled_and_says_so(ana, beto):
    played, unplayed = moves(table(ana), ana, "roll", "close"), table(ana)
    assert "can still sit down" in client_of(ana).post("/players/Beto/block/", follow=True).text
    moves(unplayed, ana, "roll")
    lobby = client_of(beto).get("/").text
    assert (played.pk in lobby, unplayed.pk in lobby) == (True, False)
    with refused("unavailable_player"):
        join(unplayed, beto)
    assert join(played, beto).guest == beto


def test_unblocking_does_not_open_a_rated_table_at_which_the_host_rolled_under_the_block(ana, beto):
    before = moves(table(ana), ana, "roll", "close")
    block(ana, beto)
    under, casual, unplayed = moves(table(ana), ana, *WINNING), moves(table(ana, rated=False), ana, "roll"), table(ana)
    unblock(ana, beto)
    assert f"/duels/{under.pk}/join/" not in client_of(beto).get("/").text
    with refused("closed"):
        join(under, beto)
    assert [join(duel, beto).guest for duel in (before, casual, unplayed)] == [beto] * 3


def test_my_own_block_keeps_me_from_such_a_table(ana, beto):
    played = moves(table(ana), ana, "roll", "close")
    block(ana, beto), block(beto, ana)
    with refused("unavailable_player"):
        join(played, beto)


@pytest.mark.parametrize("how", ["ban", "suspension", "deletion"])
def test_nothing_is_left_to_sit_down_at_when_a_player_goes(mod, ana, beto, django_capture_on_commit_callbacks, how):
    waiting = [moves(table(ana), ana, *played) for played in (WINNING, ["roll"], [])]
    done, behind = moves(table(ana, beto), ana, *WINNING), moves(moves(table(beto, ana), ana, "roll"), beto, *PLAIN)
    with django_capture_on_commit_callbacks(execute=True):
        if how == "deletion":
            client_of(ana).post("/account/delete/", {"password": PASSWORD})
        else:
            measures.shut_out(mod, "No", ana, timedelta(days=1) if how == "suspension" else None)
    finish_departures()
    assert [load(duel.pk).status for duel in waiting] == [Status.VOID, Status.VOID, Status.GONE]
    if how == "deletion":
        assert [load(duel.pk).status for duel in (done, behind)] == [Status.PLAYING, Status.FINISHED]
        assert leave(load(done.pk), beto.pk).status == Status.VOID
    else:
        assert [load(duel.pk).status for duel in (done, behind)] == [Status.VOID, Status.VOID]
        assert (beto.notices.filter(kind="void").count(), rating_of(beto).duels) == (2, 0)
    assert list(findings(lambda *_: None)) == []


def test_nobody_sits_down_between_a_ban_and_its_clearing_up(ana, beto):
    duel = moves(table(ana), ana, *WINNING)
    User.objects.filter(pk=ana.pk).update(is_active=False)
    assert duel.pk not in client_of(beto).get("/").text
    with refused("table_gone"):
        join(duel, beto)
    finish_departures()
    assert load(duel.pk).status == Status.VOID


@pytest.mark.slow
@pytest.mark.parametrize(("accounts", "times"), [(10, 4), (12, 1)])
def test_wins_fed_by_many_accounts_are_flagged_and_give_no_place(ana, accounts, times):
    for feeder in [make_player() for _ in range(accounts)] * times:
        quick_win(ana, feeder)
    for _ in range(2):
        review_backlog()
    assert (Suspicion.objects.get().player, rating_of(ana).provisional) == (ana, True)


@pytest.mark.parametrize(("rounds", "is_placed"), [(5, False), (6, True)])
def test_a_win_counts_toward_a_place_if_the_other_card_reached_round_7(ana, rounds, is_placed):
    for winner in [make_player() for _ in range(3)] * 3:
        quick_win(winner, ana)
    duel = moves(table(ana, make_player()), ana, *PLAIN)
    moves(duel, duel.guest, *PLAIN[: 2 * rounds + 1], "close")
    assert rating_of(ana).provisional is not is_placed


def test_annulling_puts_sigma_back_as_far_as_later_duels_allow(mod, ana, beto, cleo):
    duels = [quick_win(ana, make_player()) for _ in range(5)]
    after_five = rating_of(ana).sigma
    annulments = [measures.annul(mod, "Fed", duel) for duel in duels]
    assert rating_of(ana).sigma == pytest.approx(NEW_SIGMA)
    for annulment in annulments:
        measures.undo(mod, "Sorry", annulment)
    assert rating_of(ana).sigma == pytest.approx(after_five)

    first = finished(beto, cleo)
    after_one = rating_of(beto).sigma
    finished(beto, cleo)
    measures.annul(mod, "Fed", first)
    assert rating_of(beto).sigma == pytest.approx(after_one, abs=3)
    assert list(findings(lambda *_: None)) == []
