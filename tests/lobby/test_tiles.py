"""Which of a host's tables has the tile, and which are folded beneath it."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone

from duels.models import Duel
from duels.services.play import leave
from lobby.admission.checks import MAX_RATED_PER_PAIR
from lobby.admission.obstacles import Candidate
from lobby.presenters.lists import SharedLists, Viewer
from lobby.selectors import read_shared_contents
from lobby.services.departures import block, unblock
from lobby.services.tables import join
from tests.support.duels import moves, quick_win, table
from tests.support.players import client_of, make_player


def tables_in(html):
    return re.findall(r'data-table="(\w+)"', html)


@pytest.mark.parametrize("page", ["/", "/tables/all/"])
def test_a_tile_leads_with_the_newest_table_that_admits_me(ana, beto, page):
    wide, narrow, shut = (table(ana, max_strength=limit).pk for limit in (1700, 1600, 1))
    assert tables_in(client_of(beto).get(page).text) == [narrow, wide, shut]
    assert tables_in(client_of(make_player(strength=1650)).get(page).text) == [wide, shut, narrow]


def test_a_tile_does_not_lead_with_a_table_that_i_left_or_that_a_block_closed(ana, beto):
    free, left = table(ana), table(ana)
    leave(join(left, beto), beto.pk)
    block(ana, beto)
    closed = moves(table(ana), ana, "roll")
    unblock(ana, beto)
    assert tables_in(client_of(beto).get("/").text) == [free.pk, closed.pk, left.pk]


def test_the_host_and_somebody_logged_out_see_the_table_that_admits_most(ana):
    wide, shut = table(ana, max_strength=1600), table(ana, max_strength=1)
    for viewer in (ana, None):
        assert tables_in(client_of(viewer).get("/").text) == [wide.pk, shut.pk]


def test_viewers_whom_the_same_tables_admit_share_one_rendering(ana):
    wide, shut = table(ana, max_strength=1600), table(ana, max_strength=1)
    lists = SharedLists(read_shared_contents())
    one, another = (
        lists.in_the_lobby(Viewer("en", each))["tables"] for each in [Candidate(-1, 1300), Candidate(-2, 1600)]
    )
    assert (one is another, tables_in(one)) == (True, [wide.pk, shut.pk])


@pytest.mark.parametrize("page", ["/", "/tables/all/"])
def test_a_tile_leads_with_a_casual_table_once_the_pair_has_had_its_rated_duels(ana, beto, cleo, page):
    def shown_to(player):
        return tables_in(client_of(player).get(page).text)

    for _ in range(MAX_RATED_PER_PAIR - 1):
        quick_win(beto, ana)
    casual, rated = table(ana, rated=False).pk, table(ana).pk
    assert shown_to(beto) == [rated, casual]
    running = table(ana, beto)
    assert (shown_to(beto), shown_to(cleo)) == ([casual, rated], [rated, casual])
    Duel.objects.filter(pk=running.pk).update(paired_at=timezone.now() - timedelta(hours=25))
    assert shown_to(beto) == [rated, casual]
