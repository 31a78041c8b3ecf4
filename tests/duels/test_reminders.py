from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.notices.mail.channel import MAIL
from duels.models import Duel
from duels.models.terms import Clock
from duels.services.bots import BOTS
from duels.services.reminders import remind
from lobby.services import bots
from tests.support.duels import moves, table
from tests.support.players import make_player, with_address
from tests.support.races import together


def reminders(player):
    for _ in range(2):
        remind()
    return [str(each) for each in player.notices.filter(kind="reminder").order_by("pk")]


def test_a_three_day_card_is_reminded_once_for_each_reminder(clock, ana, beto):
    moves(table(ana, beto, clock=Clock.LONG), ana, "roll")
    texts = [f"Your card against Beto closes within {hours} hours." for hours in (24, 2)]
    for pause, count in [(47.9, 0), (0.2, 1), (21.8, 1), (0.2, 2), (1.8, 2), (0.2, 2)]:
        clock.run(hours=pause)
        assert reminders(ana) == texts[:count]


def test_an_outage_repeats_none_and_one_that_was_missed_is_not_made_up_for(clock, ana):
    moves(table(ana, clock=Clock.LONG), ana, "roll")
    clock.run(hours=71)
    assert reminders(ana) == ["A card of yours closes within 2 hours."]
    clock.go_down_for(hours=30)
    assert len(reminders(ana)) == 1


def test_the_first_roll_starts_a_new_deadline_with_its_own_reminders(clock, ana, beto):
    duel = table(ana, beto, clock=Clock.LONG)
    clock.run(hours=50)
    assert reminders(beto) == ["Roll against Ana within 24 hours, or your seat is freed."]
    moves(duel, beto, "roll")
    clock.run(hours=50)
    assert reminders(beto)[1:] == ["Your card against Ana closes within 24 hours."]


def test_nothing_nags_about_a_short_clock_or_a_seat_that_costs_nothing(clock, ana, beto):
    table(ana, clock=Clock.LONG)
    bots.start(ana, BOTS["pip"])
    clock.run(hours=71)
    moves(table(ana, beto), ana, "roll")
    assert reminders(ana) == []


@pytest.mark.django_db(transaction=True)
def test_processes_that_remind_at_once_send_one():
    player = make_player()
    moves(table(player, clock=Clock.LONG), player, "roll")
    Duel.objects.update(host_deadline=timezone.now() + timedelta(hours=1))
    together(*[remind] * 4)
    assert len(reminders(player)) == 1


@pytest.mark.parametrize(("hours_late", "mails"), [(0, 1), (2, 0)])
def test_it_is_mailed_but_not_after_its_deadline(clock, mailoutbox, hours_late, mails):
    player = with_address(make_player(wants_mail=True))
    moves(table(player, clock=Clock.LONG), player, "roll")
    clock.run(hours=71)
    remind()
    clock.run_unswept(hours=hours_late)
    MAIL.send_due()
    assert len(mailoutbox) == mails
