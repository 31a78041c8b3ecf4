"""Saving a duel: edit a copy, and save it only if nobody else was first. Every duel ends in `_save`."""

from collections.abc import Callable
from copy import copy
from datetime import datetime, timedelta
from typing import Any

from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone

from accounts.models import User
from accounts.notices.inbox import notify
from config.db.transactions import retried_transaction
from config.models import Heartbeat
from config.web.refusals import Refusal
from duels import notices
from duels.models import Duel, Status
from duels.reviews.reviewer import reviewer
from duels.selectors.duels import has_players_loaded, load, played_by
from duels.services import results, transitions
from duels.services.events import DuelChanged, TablesChanged
from duels.services.outages import around_now, give_back_outage, now_for_deadlines
from duels.signals import card_finished, duel_ended, seat_freed

Edit = Callable[[Duel, datetime], None]

LIKELY_STILL_OPEN = timedelta(days=1)
_COLUMNS = {field.attname: field for field in Duel._meta.concrete_fields}
_HAVE_CONSEQUENCES = {"status", "host_done_at", "guest_done_at"}
_SHOWN_IN_LISTS = {*_HAVE_CONSEQUENCES, "host_id"}


def change(duel: Duel, edit: Edit) -> Duel:
    """Apply `edit` to a copy of the duel, save the copy and return it.

    `duel` may be out of date. It is then reloaded and `edit` runs again, so `edit` must be safe to repeat.
    """
    while True:
        now = timezone.now()
        if transitions.is_due(duel, now):
            duel = apply_deadlines(duel.pk)
        draft = copy(duel)
        try:
            edit(draft, now)
        except Refusal:
            current = load(duel.pk)
            if current.version == duel.version:
                raise
            duel = current  # The refusal was based on an outdated duel, so try again.
            continue
        if saved := _save(duel, draft):
            return saved
        now_for_deadlines()  # Either somebody else saved first, or there was an outage, which this gives back.
        duel = load(duel.pk)


def apply_deadlines(duel_id: str) -> Duel:
    """Close the cards, free the seats and end the waiting table whose deadlines have passed."""
    while True:
        now = timezone.now()
        give_back_outage()  # Otherwise a card could close because the server was down.
        duel = load(duel_id)
        draft = copy(duel)
        transitions.run_clocks(draft, now)
        if saved := _save_and_notify_unseated(duel, draft):
            return saved


@retried_transaction
def _save_and_notify_unseated(before: Duel, after: Duel) -> Duel | None:
    if saved := _save(before, after):
        for player_id in _players_who_left(before, saved):
            notify(player_id, notices.UNSEATED, duel_id=saved.pk)
    return saved


def _players_who_left(before: Duel, after: Duel) -> list[int]:
    return [player_id for player_id in before.player_ids if not after.seat_of(player_id)]


def announce_tables(*player_ids: int) -> None:
    """After the commit, update the live lists of tables, and the lists of these players' own duels."""
    TablesChanged(player_ids).publish_on_commit()


def show_new_name(player: User, **signal: object) -> None:
    """Update open pages after a rename or a deletion. A higher version makes each room reload its duel.

    Call it outside the transaction that changes the name. Otherwise it could deadlock with a duel that is ending,
    which locks its own row and then the player's.
    """
    duels = Duel.objects.filter(played_by([player.pk])).exclude(ended_at__lt=timezone.now() - LIKELY_STILL_OPEN)
    concerned = {player.pk}
    for duel in duels:
        with transaction.atomic(durable=True):
            Duel.objects.filter(pk=duel.pk).update(version=F("version") + 1)
            duel.refresh_from_db(fields=["version"])
            DuelChanged(duel.version).publish_on_commit(duel.pk)
        concerned.update(duel.player_ids)
    announce_tables(*concerned)


def _save(before: Duel, after: Duel) -> Duel | None:
    """Save the columns that differ. Returns None, having saved nothing, if `before` is out of date."""
    old, new = vars(before), vars(after)
    changed = {name: new[name] for name in _COLUMNS if new[name] != old[name]}
    if not changed:
        return before
    after.version = before.version + 1
    if not _HAVE_CONSEQUENCES.isdisjoint(changed):
        return _save_with_consequences(before, after, changed)
    if not _update(before, changed):
        return None
    _announce(before, after, changed)
    return after


@retried_transaction
def _save_with_consequences(before: Duel, after: Duel, changed: dict[str, Any]) -> Duel | None:
    """Save a change of status or a finished card. Only the caller whose UPDATE succeeds does the rest."""
    if not _update(before, changed):
        return None
    for seat in after.seats:
        if seat.done_at and (earlier := before.seat_of(seat.player_id)) and not earlier.done_at:
            card_finished.send(Duel, seat=seat)
    if before.is_live and not after.is_live:
        results.save_results(after)
        reviewer.remember_ended(after)
        duel_ended.send(Duel, duel=after)
        after = load(after.pk)
    _announce(before, after, changed)
    if (before.status, after.status) != (Status.PLAYING, Status.WAITING):
        return after
    assert after.host_id
    notify(after.host_id, notices.LEFT, _players_who_left(before, after)[0], after.pk)
    seat_freed.send(Duel, duel=after)
    return load(after.pk)


def _announce(before: Duel, after: Duel, changed: dict[str, Any]) -> None:
    if _is_plain_move(changed):
        DuelChanged(after.version, changed).publish_on_commit(after.pk)
        return
    # The event loop cannot query, so the duel goes with the event only if it is fully loaded. Otherwise rooms load it.
    is_ready = before.is_live and has_players_loaded(after)
    DuelChanged(after.version).publish_on_commit(after.pk, after if is_ready else None)
    if not _SHOWN_IN_LISTS.isdisjoint(changed):
        announce_tables(*before.player_ids, *after.player_ids)


def _is_plain_move(changed: dict[str, Any]) -> bool:
    """Whether only one seat's moves have changed, as with most moves. Such a change sets no deadline."""
    return len(changed) == 1 and changed.keys() <= {"host_moves", "guest_moves"}


def _update(before: Duel, changed: dict[str, Any]) -> bool:
    """Write the changed columns, unless somebody else has saved the duel since `before` was read.

    It is SQL because it runs for every move. Built with the ORM, it adds a quarter to the CPU time of a move.
    """
    assignments = ", ".join(f'"{column}" = %s' for column in changed)
    sql = f'UPDATE "{Duel._meta.db_table}" SET {assignments}, version = version + 1 WHERE id = %s AND version = %s'
    params = [_COLUMNS[column].get_db_prep_save(value, connection) for column, value in changed.items()]
    params += [before.pk, before.version]
    if not _is_plain_move(changed):
        # This change may set a deadline, which is right only if no outage is waiting to be given back.
        sql += f' AND EXISTS (SELECT 1 FROM "{Heartbeat._meta.db_table}" WHERE last_alive BETWEEN %s AND %s)'
        params += map(connection.ops.adapt_datetimefield_value, around_now())
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return bool(cursor.rowcount)
