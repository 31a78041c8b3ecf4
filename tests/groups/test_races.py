"""Things that happen to a group at the same moment."""

import logging
from datetime import timedelta
from functools import partial
from itertools import combinations

import pytest
import time_machine
from django.utils import timezone

from accounts.models import Notice, User
from accounts.players.data import erase
from config.web.refusals import Refusal
from duels.services import rulings
from lobby.groups.management import audit
from lobby.groups.models import Group, Membership
from lobby.groups.selectors import admins_of
from lobby.groups.services import announcing, managing, membership
from tests.support.duels import moves, table
from tests.support.groups import CARDS, founded, played
from tests.support.players import make_player
from tests.support.races import together

pytestmark = pytest.mark.django_db(transaction=True)


def refusals_among(outcomes):
    return [each.code for each in outcomes if isinstance(each, Refusal)]


def test_duels_that_end_together_in_several_groups_all_count_without_a_deadlock(caplog):
    players, leaver = [make_player() for _ in range(4)], make_player()
    groups = [founded(*order, leaver) for order in (players, players[::-1], players[1:] + players[:1])]
    annulled = played(*players[:2])
    duels = [moves(moves(table(*pair), pair[0], *CARDS[18]), pair[1], "roll") for pair in combinations(players, 2)]
    endings = [partial(moves, duel, duel.guest, "close") for duel in duels]
    with caplog.at_level(logging.WARNING):
        together(*endings, partial(rulings.set_annulled, annulled, True), partial(erase, leaver))
    assert "tried again" not in caplog.text
    assert [sum(score.wins for score in group.scores.all()) for group in groups] == [6, 6, 6]
    assert list(audit.findings(print)) == []


def test_the_last_place_goes_to_one_of_those_who_want_it():
    group = founded(make_player())
    crowd = User.objects.bulk_create(User(username=f"many{n}", name_key=f"many{n}") for n in range(126))
    Membership.objects.bulk_create(Membership(group=group, player=player) for player in crowd)
    outcomes = together(*[partial(membership.join, group.code, make_player()) for _ in range(3)])
    assert refusals_among(outcomes) == ["full", "full"]


def test_of_two_admins_who_remove_each_other_one_stays():
    ana, beto = make_player(), make_player()
    group = founded(ana, beto)
    managing.make_admin(group.pk, ana, beto.pk)
    together(partial(managing.remove, group.pk, ana, beto.pk), partial(managing.remove, group.pk, beto, ana.pk))
    assert len(admins_of(group)) == 1


def test_a_group_whose_members_all_leave_at_once_is_deleted():
    players = [make_player() for _ in range(3)]
    group = founded(*players)
    together(*[partial(membership.leave, group.pk, player) for player in players])
    assert not Group.objects.exists()


def test_several_processes_announce_a_champion_once():
    ana, beto = make_player(), make_player()
    founded(ana, beto)
    played(ana, beto)
    with time_machine.travel(timezone.now() + timedelta(days=32)):
        together(*[announcing.announce_champions] * 3)
    assert Notice.objects.filter(player=beto, kind="month_won").count() == 1
