"""The one way to change a duel: edit a copy, and save it only if nobody else was first."""

from collections.abc import Callable
from copy import copy
from datetime import datetime
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from accounts.live.hub import hub
from accounts.models import Notice
from accounts.notices import notify, tell_the_invited_too_late
from accounts.refusals import Refusal
from duels import transitions
from duels.models import Duel
from duels.selectors import has_its_players, load
from duels.services.outages import give_back_outage, service_time
from duels.services.results import conclude

Edit = Callable[[Duel, datetime], None]

_COLUMNS = [field.attname for field in Duel._meta.concrete_fields]
_SHOWN_IN_LISTS = {"status", "host_id", "host_done_at", "guest_done_at"}
# The same UPDATE as for any change, written out: the ORM takes longer to build it than the database to run it.
_MOVE_SQL = {
    column: f"UPDATE {Duel._meta.db_table} SET {column} = %s, version = version + 1 WHERE id = %s AND version = %s"
    for column in ("host_moves", "guest_moves")
}


def change(duel: Duel, edit: Edit) -> Duel:
    """Returns the duel as saved. `duel` may be out of date, and `edit` may run more than once."""
    while True:
        now = service_time()
        if transitions.is_due(duel, now):
            duel = settle(duel.pk)
        draft = copy(duel)
        try:
            edit(draft, now)
        except Refusal:
            current = load(duel.pk)
            if current.version == duel.version:
                raise
            duel = current  # it was refused on old news
            continue
        if saved := _save(duel, draft):
            return saved
        duel = load(duel.pk)


def settle(duel_id: str) -> Duel:
    """Do whatever the duel's clocks have made due."""
    while True:
        now = timezone.now()
        give_back_outage()  # first, or a card could close on time that nobody could use
        duel = load(duel_id)
        draft = copy(duel)
        transitions.run_clocks(draft, now)
        with transaction.atomic():
            if saved := _save(duel, draft):
                _tell_the_unseated(duel, saved)
                return saved


def _tell_the_unseated(before: Duel, after: Duel) -> None:
    for seat in before.seats:
        if seat.player_id and not after.seat_of(seat.player_id):
            notify(seat.player_id, Notice.Kind.UNSEATED, duel_id=after.pk)


def announce_tables(*player_ids: int) -> None:
    """For whoever lists tables, and these players' own duels."""
    hub.publish_on_commit("tables", "", {"players": player_ids})


def _save(before: Duel, after: Duel) -> Duel | None:
    old, new = vars(before), vars(after)
    changed = {name: new[name] for name in _COLUMNS if new[name] != old[name]}
    if not changed:
        return before
    after.version = before.version + 1
    if before.is_live and not after.is_live:
        # The UPDATE is the claim: only one caller gets past it, and ends the duel in the same transaction.
        with transaction.atomic():
            if not _update(before, changed):
                return None
            conclude(after)
            after = load(after.pk)
    elif not _update(before, changed):
        return None
    if before.invited and not after.invited:
        tell_the_invited_too_late(after.pk)
    event = {"version": after.version} | ({"moves": changed} if _is_plain_move(changed) else {})
    # The event loop cannot query, so a room is handed only a duel that is ready to show. Any other it reads itself.
    hub.publish_on_commit("duel", after.pk, event, after if before.is_live and has_its_players(after) else None)
    if not _SHOWN_IN_LISTS.isdisjoint(changed):
        announce_tables(*before.player_ids, *after.player_ids)
    return after


def _is_plain_move(changed: dict[str, Any]) -> bool:
    return len(changed) == 1 and changed.keys() <= _MOVE_SQL.keys()


def _update(before: Duel, changed: dict[str, Any]) -> bool:
    if not _is_plain_move(changed):
        unchanged_since = Duel.objects.filter(pk=before.pk, version=before.version)
        return bool(unchanged_since.update(version=before.version + 1, **changed))
    ((column, moves),) = changed.items()
    with connection.cursor() as cursor:
        cursor.execute(_MOVE_SQL[column], [moves, before.pk, before.version])
        return bool(cursor.rowcount)
