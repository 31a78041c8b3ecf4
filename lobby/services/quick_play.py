from dataclasses import asdict
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from accounts.blocks import kept_apart
from accounts.locks import lock
from accounts.models import User
from accounts.refusals import Refusal
from duels.models import Duel, Status
from duels.selectors import load
from duels.terms import Terms
from lobby.selectors import OpenTable, open_tables
from lobby.services.tables import join, open_table

MAX_TRIES = 20
DOUBLE_CLICK = timedelta(seconds=3)


def quick_play(player: User) -> Duel:
    """Sit at the nearest table in strength that suits both players, or open one."""
    terms = Terms.of(player.last_terms)
    for table in _candidates(player, terms)[:MAX_TRIES]:
        try:
            with transaction.atomic():
                lock(player.pk, table.host_id)
                return _just_joined(player) or join(load(table.id), player)
        except Refusal:  # somebody was quicker, or these two have played enough
            continue
    with transaction.atomic():
        lock(player.pk)
        unplayed = Duel.objects.filter(host=player, status=Status.WAITING, host_moves="", invited=False)
        return _just_joined(player) or unplayed.filter(**asdict(terms)).first() or open_table(player, terms)


def _candidates(player: User, terms: Terms) -> list[OpenTable]:
    strength = player.rating.strength
    out_of_reach = {player.pk, *kept_apart([player.pk])[player.pk]}
    suitable = [
        table
        for table in open_tables()
        if not (table.invited or table.host_id in out_of_reach or player.pk in table.barred)
        and table.terms.admits(strength)
        and terms.admits(table.host.strength)
    ]
    return sorted(suitable, key=lambda table: abs(table.host.strength - strength))


def _just_joined(player: User) -> Duel | None:
    seats = Duel.objects.filter(guest=player, status=Status.PLAYING, guest_moves="")
    return seats.filter(paired_at__gt=timezone.now() - DOUBLE_CLICK).first()
