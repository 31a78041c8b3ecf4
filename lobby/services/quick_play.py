"""Quick play: join a table on roughly the default terms, or open one if there is none."""

from dataclasses import asdict
from datetime import timedelta

from django.utils import timezone

from accounts.models import User, lock
from config.db.transactions import retried_transaction, take_advisory_lock
from config.web.refusals import Refusal
from duels.models import Duel, Status
from duels.models.terms import Terms
from duels.selectors.duels import load
from lobby.admission.checks import as_candidate, table_gone
from lobby.admission.obstacles import OpenTable, why_cannot_sit
from lobby.selectors import QUICK_TERMS, open_tables
from lobby.services.tables import join, open_table

MAX_TRIES = 20
DOUBLE_CLICK = timedelta(seconds=3)


def quick_play(player: User) -> Duel:
    """Join the suitable table whose host is nearest in strength, or open a new one."""
    return _sit_somewhere(player) or _open_one(player)


@retried_transaction
def _open_one(player: User) -> Duel:
    """Search again under a site-wide lock before opening a table, so that two players who click at once meet."""
    take_advisory_lock("quick play")
    if duel := _sit_somewhere(player):
        return duel
    lock(player.pk)
    unplayed = Duel.objects.filter(host=player, status=Status.WAITING, host_moves="", invited=False)
    return _just_joined(player) or unplayed.filter(**asdict(Terms())).first() or open_table(player, Terms())


def _sit_somewhere(player: User) -> Duel | None:
    for table in _suitable_tables(player)[:MAX_TRIES]:
        try:
            return _sit(player, table)
        except Refusal:  # Somebody was quicker, or this pair has reached its limit of rated duels.
            continue
    return None


@retried_transaction
def _sit(player: User, table: OpenTable) -> Duel:
    lock(player.pk, table.host_id)
    duel = load(table.id)
    if duel.host_id != table.host_id:
        raise table_gone()
    return _just_joined(player) or join(duel, player)


def _suitable_tables(player: User) -> list[OpenTable]:
    candidate, strength = as_candidate(player), player.rating.strength
    suitable = [table for table in open_tables(QUICK_TERMS, invited=False) if not why_cannot_sit(table, candidate)]
    return sorted(suitable, key=lambda table: abs(table.host.strength - strength))


def _just_joined(player: User) -> Duel | None:
    """The duel that the first click of a double click has joined, if any."""
    seats = Duel.objects.filter(guest=player, status=Status.PLAYING, guest_moves="")
    return seats.filter(paired_at__gt=timezone.now() - DOUBLE_CLICK).first()
