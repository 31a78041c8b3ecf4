"""Quick play: a seat at a table on the default terms, or a new table on them."""

from dataclasses import asdict
from datetime import timedelta

from django.utils import timezone

from accounts.models import User
from accounts.players.locks import lock
from config.db.transactions import retried_transaction, take_turns
from config.web.refusals import Refusal
from duels.models import Duel, Status
from duels.models.terms import Terms
from duels.selectors.duels import load
from lobby.admission import checks as admission
from lobby.admission.obstacles import OpenTable, obstacle
from lobby.selectors import QUICK_TERMS, open_tables
from lobby.services.tables import join, open_table

MAX_TRIES = 20
DOUBLE_CLICK = timedelta(seconds=3)


def quick_play(player: User) -> Duel:
    """Sit at the nearest table in strength that admits the player, or open one."""
    return _sit_somewhere(player) or _open_one(player)


@retried_transaction
def _open_one(player: User) -> Duel:
    """One player at a time, after a second look, so that two who press together meet."""
    take_turns("quick play")
    if duel := _sit_somewhere(player):
        return duel
    lock(player.pk)
    unplayed = Duel.objects.filter(host=player, status=Status.WAITING, host_moves="", invited=False)
    return _just_joined(player) or unplayed.filter(**asdict(Terms())).first() or open_table(player, Terms())


def _sit_somewhere(player: User) -> Duel | None:
    for table in _candidates(player)[:MAX_TRIES]:
        try:
            return _sit(player, table)
        except Refusal:  # somebody was quicker, or these two have played enough
            continue
    return None


@retried_transaction
def _sit(player: User, table: OpenTable) -> Duel:
    lock(player.pk, table.host_id)
    duel = load(table.id)
    if duel.host_id != table.host_id:
        raise admission.table_gone()
    return _just_joined(player) or join(duel, player)


def _candidates(player: User) -> list[OpenTable]:
    seeker, strength = admission.as_seeker(player), player.rating.strength
    suitable = [table for table in open_tables(QUICK_TERMS, invited=False) if not obstacle(table, seeker)]
    return sorted(suitable, key=lambda table: abs(table.host.strength - strength))


def _just_joined(player: User) -> Duel | None:
    seats = Duel.objects.filter(guest=player, status=Status.PLAYING, guest_moves="")
    return seats.filter(paired_at__gt=timezone.now() - DOUBLE_CLICK).first()
