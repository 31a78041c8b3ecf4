"""Which duels count for a group, and what the month's table makes of them."""

from collections import Counter, defaultdict
from datetime import timedelta
from random import Random
from zoneinfo import ZoneInfo

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.players.data import erase
from duels.models import Duel
from duels.services import play, rulings
from duels.services.bots import BOTS
from lobby.groups import standings
from lobby.groups.services import managing, membership
from lobby.moderation import measures
from lobby.services import bots
from lobby.services.tables import join
from tests.support.duels import moves, quick_win, refused, table
from tests.support.groups import CARDS, champions_on, counted_by_hand, founded, page_of, played, table_on, with_history
from tests.support.players import make_player

pytestmark = pytest.mark.scaled


def points(group, viewer, query=""):
    return {name: points for name, points in table_on(page_of(group, viewer, query)) if points}


def lines(group, viewer, month=None):
    found = standings.table_of(group, month or group.current_month, standings.people_of(group, viewer))
    return [(line.place, line.person.badge.name, line.points, line.score.margin) for line in found]


def test_a_win_is_a_point_and_a_draw_is_half_whether_rated_or_casual(group, ana, beto, cleo):
    quick_win(ana, beto)
    played(cleo, ana, (18, 18))
    assert table_on(page_of(group, ana)) == [("Ana", 1.5), ("Cleo", 0.5), ("Beto", 0)]


def test_duels_against_strangers_and_bots_and_void_ones_do_not_count(group, ana, beto):
    played(ana, make_player())
    moves(bots.start(ana, BOTS["pip"]), ana, "roll", "close")
    rulings.close_table(moves(table(ana, beto), ana, "roll"))
    assert not group.results.exists()


def test_a_duel_counts_for_every_group_that_both_are_in(group, ana, beto, cleo):
    shared, without_beto = founded(beto, ana), founded(ana, cleo)
    played(ana, beto)
    assert [points(each, ana) for each in (group, shared, without_beto)] == [{"Ana": 1}, {"Ana": 1}, {}]


def test_only_a_pairs_first_four_duels_of_the_month_count_but_the_grid_has_all(group, ana, beto, cleo):
    for winner, loser in [(ana, beto)] * 3 + [(beto, ana)] * 3 + [(beto, cleo)]:
        played(winner, loser)
    assert points(group, ana) == {"Ana": 3, "Beto": 2}
    assert group.rivalries.values_list("wins", "losses").get(player=beto, opponent=ana) == (3, 3)


def test_ties_go_by_margin_which_is_capped_in_each_duel(group, ana, beto, cleo):
    played(ana, cleo, (328, 0)), played(ana, cleo, (0, 18))
    played(beto, cleo, (300, 18))
    assert lines(group, ana) == [(1, "Beto", 1, 100), (2, "Ana", 1, 82), (3, "Cleo", 1, -182)]


def test_players_who_are_level_share_a_place(group, ana, beto, cleo):
    played(ana, cleo), played(beto, cleo)
    assert [line[0] for line in lines(group, ana)] == [1, 1, 3]


def test_joining_after_the_first_roll_is_too_late_for_that_duel(group, ana):
    late = make_player("Dora")
    duel = moves(table(ana, late), ana, *CARDS[18])
    membership.join(group.code, late)
    moves(duel, late, *CARDS[0])
    assert points(group, ana) == {}


def test_joining_between_sitting_down_and_the_first_roll_is_in_time(group, ana):
    late = make_player("Dora")
    duel = table(ana, late)
    membership.join(group.code, late)
    moves(moves(duel, ana, *CARDS[18]), late, *CARDS[0])
    assert points(group, ana) == {"Ana": 1}


def test_the_first_roll_may_come_before_the_guest_sits_down(group, ana, beto):
    late = make_player("Dora")
    waiting = [moves(table(ana), ana, *CARDS[18]) for _ in range(2)]
    membership.join(group.code, late)
    for duel, guest in zip(waiting, (beto, late), strict=True):
        moves(join(duel, guest), guest, *CARDS[0])
    assert set(group.results.values_list("player", flat=True)) == {ana.pk, beto.pk}


def test_a_duel_that_was_under_way_at_the_upgrade_counts_for_no_group(group, ana, beto):
    duel = moves(table(ana, beto), ana, *CARDS[18])
    Duel.objects.update(first_roll_at=None)
    moves(duel, beto, *CARDS[0])
    assert points(group, ana) == {}


def test_the_time_of_the_first_roll_costs_no_query_of_its_own(clock, ana, beto):
    duel = table(ana, beto)
    with CaptureQueriesContext(connection) as queries:
        duel = moves(duel, ana, "roll")
    assert sum(query["sql"].startswith("UPDATE") for query in queries) == 1
    assert moves(duel, beto, "roll").first_roll_at == duel.first_roll_at is not None


def test_leaving_during_a_duel_dodges_no_loss(group, ana, beto):
    duel = moves(table(ana, beto), ana, *CARDS[18])
    membership.leave(group.pk, beto)
    moves(duel, beto, *CARDS[0])
    assert table_on(page_of(group, ana)) == [("Ana", 1), ("Beto", 0), ("Cleo", 0)]


def test_deleting_the_account_during_a_duel_dodges_no_loss(group, ana, beto):
    moves(moves(table(ana, beto), ana, *CARDS[18]), beto, "roll")
    erase(beto)
    play.withdraw(beto.pk)
    assert table_on(page_of(group, ana)) == [("Ana", 1), ("Cleo", 0)]


def test_rejoining_neither_counts_the_duels_in_between_nor_renews_the_four(group, ana, beto):
    for _ in range(3):
        played(beto, ana)
    membership.leave(group.pk, beto)
    played(ana, beto)
    assert points(group, ana) == {"Beto": 3}
    membership.join(group.code, beto)
    played(beto, ana), played(beto, ana)
    assert points(group, ana) == {"Beto": 4}


def test_a_duel_belongs_to_the_month_in_which_it_ends_in_the_groups_zone(group, clock, ana, beto):
    clock.run(days=21, hours=9, minutes=58)  # two minutes before April begins in Madrid, and long before it does in UTC
    played(beto, ana)
    duel = moves(table(ana, beto), ana, *CARDS[18])
    clock.run(minutes=3)
    moves(duel, beto, *CARDS[0])
    assert (points(group, ana, "?month=2027-03"), points(group, ana)) == ({"Beto": 1}, {"Ana": 1})


def test_a_new_time_zone_moves_the_end_of_this_month_and_no_past_duel(group, clock, ana, beto):
    clock.run(days=21, hours=11)  # It is 1 April in Madrid, and 31 March in Mexico.
    played(ana, beto)
    with refused("other_month"):
        managing.change_settings(group.pk, ana, group.name, "America/Mexico_City")
    clock.run(days=1)
    managing.change_settings(group.pk, ana, group.name, "America/Mexico_City")
    clock.run(days=29)  # It is 1 May in Madrid, and 30 April in Mexico.
    played(ana, beto)
    assert points(group, ana) == {"Ana": 2}


def test_an_annulment_lets_the_fifth_duel_in_and_undoing_it_reverses_that(group, clock, ana, beto, mod):
    duels = [played(*pair) for pair in [(ana, beto)] * 2 + [(beto, ana)] * 3]
    clock.run(days=40)
    annulment = measures.annul(mod, "Fixed", duels[0])
    page = page_of(group, ana, "?month=2027-03")
    assert (table_on(page), champions_on(page)) == ([("Beto", 3), ("Ana", 1)], {"2027-03": ["Beto"]})
    measures.undo(mod, "A mistake", annulment)
    page = page_of(group, ana, "?month=2027-03")
    assert (table_on(page), champions_on(page)) == ([("Ana", 2), ("Beto", 2)], {"2027-03": ["Ana", "Beto"]})


@pytest.fixture
def past_month(group, clock, ana, beto, cleo):
    played(beto, ana), played(beto, cleo), played(beto, cleo), played(cleo, beto)
    clock.run(days=30)
    return lambda: (points(group, ana, "?month=2027-03"), champions_on(page_of(group, ana))["2027-03"])


def test_a_banned_player_has_no_line_and_no_title_until_the_ban_is_undone(group, past_month, ana, beto, mod):
    ban = measures.shut_out(mod, "Cheating", beto)
    assert past_month() == ({"Cleo": 1}, ["Cleo"])
    assert "Beto" not in page_of(group, ana).text
    measures.undo(mod, "A mistake", ban)
    assert past_month() == ({"Beto": 3, "Cleo": 1}, ["Beto"])


def test_a_suspended_player_keeps_both(past_month, beto, mod):
    measures.shut_out(mod, "Rude", beto, timedelta(days=3))
    assert past_month() == ({"Beto": 3, "Cleo": 1}, ["Beto"])


def test_a_player_who_leaves_keeps_both(group, past_month, beto):
    membership.leave(group.pk, beto)
    assert past_month() == ({"Beto": 3, "Cleo": 1}, ["Beto"])


def test_a_deleted_player_has_neither_and_their_opponents_keep_their_points(past_month, beto):
    erase(beto)
    assert past_month() == ({"Cleo": 1}, ["Cleo"])


def test_a_long_random_history_equals_a_count_by_hand(group, ana, beto, cleo):
    rng = Random(3)
    duels = with_history(group, [ana, beto, cleo], 90, 150, rng)
    for duel in rng.sample(duels, 15):
        rulings.set_annulled(duel, True)
        duels.remove(duel)
    by_month, wins = defaultdict(list), Counter()
    for duel in sorted(duels, key=lambda duel: duel.ended_at):
        month = timezone.localdate(duel.ended_at, ZoneInfo("Europe/Madrid")).replace(day=1)
        by_month[month].append((str(duel.host), str(duel.guest), *(seat.card.total for seat in duel.seats)))
        wins.update(
            (seat.player_id, seat.other.player_id) for seat in duel.seats if seat.card.total > seat.other.card.total
        )
    assert len(by_month) == 6
    for month, of_month in by_month.items():
        assert [line[1:] for line in lines(group, ana, month) if line[0]] == counted_by_hand(of_month)
    assert Counter({(each.player_id, each.opponent_id): each.wins for each in group.rivalries.all()}) == wins
