import re
from functools import partial

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from duels.models import Duel
from duels.models.terms import Clock, Terms
from lobby.presenters.lists import MAX_TILES
from lobby.selectors import read_own_contents
from lobby.services.invitations import invite
from lobby.services.quick_play import quick_play
from tests.support.duels import table
from tests.support.players import client_of, make_player
from tests.support.races import together


def test_quick_play_takes_the_nearest_table_that_admits_me(ana, beto):
    table(make_player(strength=1501), max_strength=1499)
    table(make_player(strength=1621))
    reserved = table(make_player())
    invite(reserved, reserved.host, beto)
    table(make_player(strength=1300))
    nearest = table(make_player(strength=1400))
    assert quick_play(ana) == nearest
    assert quick_play(ana) == nearest, "a double click takes one seat"


def test_with_no_table_quick_play_opens_just_one(ana):
    table(ana, rated=False)
    for _ in range(2):
        client_of(ana).post("/tables/quick/")
    assert Duel.objects.get(rated=True).terms == Terms()


def test_a_thousand_tables_make_a_bounded_page_with_the_same_queries(ana, beto):
    client = client_of(ana)
    near = table(beto)
    with CaptureQueriesContext(connection) as few:
        client.get("/")
    few = len(few)
    hosts = [make_player(strength=1600 + number) for number in range(100)]
    Duel.objects.bulk_create(Duel(host=host) for host in hosts * 10)
    with CaptureQueriesContext(connection) as many:
        page = client.get("/").text
    assert (len(many), page.count("data-table=")) == (few, 1 + 10 * (MAX_TILES - 1))
    assert near.pk in page
    assert "See all 1001 open tables" in page


def test_one_batch_serves_any_number_of_viewers_with_the_same_queries(ana, django_assert_max_num_queries):
    viewers = [make_player() for _ in range(8)]
    for viewer in viewers:
        table(viewer, ana)
    with django_assert_max_num_queries(7):
        own = read_own_contents([viewer.pk for viewer in viewers])
    assert [len(each.duels) for each in own.values()] == [1] * 8


def test_a_host_has_one_tile_and_every_table_can_be_reached(ana):
    hosts = [make_player() for _ in range(MAX_TILES + 7)]
    duels = [table(host) for host in hosts[:3] for _ in range(10)]
    client = client_of(ana)
    page = client.get("/").text
    assert (page.count('<li class="host">'), page.count("9 more tables")) == (3, 3)
    assert re.findall(r'<li class="host"> <div class="entry tile " data-table="(\w+)"', page) == [
        each.pk for each in duels[9::10]
    ]
    duels += Duel.objects.bulk_create(Duel(host=host) for host in hosts[3:] * 2)
    assert 'href="/tables/all/"' in client.get("/").text
    pages = "".join(client.get("/tables/all/", {"page": number}).text for number in (1, 2))
    assert sorted(re.findall(r"/duels/(\w+)/join/", pages)) == sorted(duel.pk for duel in duels)


@pytest.mark.parametrize(
    ("terms", "is_taken"),
    [({"rated": False}, False), ({"jokers": 0}, False), ({"clock": Clock.LONG}, False), ({"bonus_from": 63}, True)],
)
def test_quick_play_keeps_to_rated_duels_with_jokers_and_a_short_clock(ana, beto, terms, is_taken):
    duel = table(beto, **terms)
    assert (quick_play(ana) == duel) is is_taken


@pytest.mark.django_db(transaction=True)
def test_those_who_press_quick_play_together_meet():
    together(*(partial(quick_play, make_player()) for _ in range(6)))
    assert list(Duel.objects.values_list("status", flat=True)) == ["playing"] * 3
