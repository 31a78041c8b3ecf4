"""Unfinished duels against bots: their limit, and a lobby that does not read them all."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone

from duels.models import Duel, new_duel_id
from duels.services.bots import BOTS
from lobby.admission.checks import MAX_BOT_DUELS
from lobby.admission.obstacles import MAX_UNFINISHED_CARDS
from lobby.daily import services as daily
from lobby.selectors import MAX_OWN_READ, read_own_contents
from lobby.services import bots
from tests.support.duels import moves, refused, table
from tests.support.players import client_of

pytestmark = pytest.mark.scaled

PIP = BOTS["pip"]


def abandon(player, count):
    first = moves(bots.start(player, PIP), player, "roll")
    row = Duel.objects.filter(pk=first.pk).values().get()
    Duel.objects.bulk_create(Duel(**row | {"id": new_duel_id()}) for _ in range(count - 1))
    return first


def test_every_way_to_one_more_is_refused_until_one_is_given_up(ana, beto):
    first, today = abandon(ana, MAX_BOT_DUELS), timezone.localdate()
    daily.deal(long_ago := today - timedelta(days=9))
    for start in (
        lambda: bots.start(ana, PIP),
        lambda: bots.start(ana, PIP, as_practice=True),
        lambda: bots.hand_over_seat(table(ana), ana, PIP),
        lambda: daily.practise(ana, long_ago),
    ):
        with refused("too_many_unfinished"):
            start()
    assert (daily.start(ana, today).duel.is_live, table(ana, beto).is_live) == (True, True)
    moves(first, ana, "close")
    assert bots.start(ana, PIP) == bots.start(ana, PIP)  # the second click of the twentieth is no twenty-first


def test_a_visitor_at_the_limit_is_shown_their_duels_and_not_asked_to_sign_up(db, client):
    duel = Duel.objects.get(pk=client.post("/bots/pip/").url.split("/")[2])
    abandon(duel.host, MAX_BOT_DUELS)
    page = client.post("/bots/pip/", {"again": 1}, follow=True)
    assert (page.request["PATH_INFO"], "You have 20 unfinished duels against bots" in page.text) == ("/", True)


def test_hundreds_from_before_the_limit_are_counted_but_not_read_and_hide_no_duel_with_a_person(ana):
    abandon(ana, 600)
    tables = [table(ana) for _ in range(MAX_UNFINISHED_CARDS)]
    own = read_own_contents([ana.pk])[ana.pk]
    assert (len(own.duels), set(tables) <= set(own.duels)) == (MAX_OWN_READ, True)
    page = client_of(ana).get("/").text
    assert (re.search(r"(\d+) more will show", page)[1], "You have 10 unfinished cards" in page) == ("580", True)
