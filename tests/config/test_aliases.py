"""A program that was written for the release, under names that have moved since."""

import asyncio
from importlib import import_module
from pkgutil import resolve_name

import pytest
from django.db import connections

from accounts import blocks, mail, notices
from accounts.live import database, presence
from accounts.models import Notice
from config.aliases import MOVED
from config.server import chores
from lobby import admission, presenters, selectors
from lobby.services import departures, invitations
from tests.support.duels import quick_win, table
from tests.support.players import make_player, with_address


def test_every_released_name_that_has_moved_still_leads_somewhere():
    for module, names in MOVED.items():
        assert all(resolve_name(f"{module}:{name}") for name in names)
        assert not hasattr(import_module(module), "never_released")


def test_the_released_kinds_of_notice_still_work_as_choices(ana):
    Notice.objects.create(player=ana, kind=Notice.Kind.WARNED, details={"reason": "No"})
    assert str(ana.notices.get(kind=Notice.Kind("warned"))) == Notice.Kind.WARNED.label % {"reason": "No"}


def test_the_lobbys_lists_are_read_and_rendered(ana):
    duel = table(ana)
    lists = presenters.HallLists(hall=selectors.read_hall())
    assert duel.pk in lists.seen_by(presenters.Viewer("en"))["tables"]
    affairs = selectors.read_affairs([ana.pk])[ana.pk]
    assert duel.pk in presenters.own_lists(affairs=affairs, player_id=ana.pk, language="en")["mine"]


def test_spectators_are_counted_across_processes():
    here, there = presence.Presence(), presence.Presence()
    for each in (here, there):
        each.count_spectators(duel_id="abc", count=2)
    here.hear("there", census=presence.Census(**there.census()._asdict()))
    assert here.spectators_of(duel_id="abc") == 4


def test_blocks_and_room_are_asked_for(ana, beto):
    departures.block(ana, beto)
    assert (blocks.kept_apart([beto.pk])[beto.pk], admission.check_has_room(ana)) == ({ana.pk}, None)


def test_the_invited_are_told_too_late(ana, beto):
    duel = table(ana)
    invitations.invite(duel, ana, beto)
    notices.tell_the_invited_too_late(duel.pk)
    assert beto.notices.get().kind == Notice.Kind.INVITATION_LAPSED


def test_due_mail_is_sent(ana, mailoutbox):
    quick_win(with_address(make_player(wants_mail=True)), ana)
    mail.send_due()
    assert len(mailoutbox) == 1


@pytest.mark.django_db(transaction=True)
def test_each_chore_can_be_awaited(ana, mailoutbox):
    duel = quick_win(with_address(make_player(wants_mail=True)), ana)

    async def do_all():
        for name in MOVED["config.server.chores"]:
            await getattr(chores, name)()
        for thread in (database.chores, database.slow_chores, database.reviews):
            await thread.run(connections.close_all)

    asyncio.run(do_all())
    assert (duel.results.filter(lost=None).count(), len(mailoutbox)) == (0, 1)
