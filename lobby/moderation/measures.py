"""What a moderator can do. Each measure saves its audit entry and notifies the players in one transaction."""

from datetime import timedelta
from typing import Any

from allauth.account.adapter import get_adapter
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Measure, User, lock
from accounts.notices.inbox import notify
from accounts.players.sanctions import SHUTTING_OUT, sanctions_of, update_access
from config.db.transactions import retried_transaction
from config.web.refusals import Refusal, why_not
from duels.models import Duel
from duels.selectors.duels import load
from duels.services import rulings
from duels.services.changes import show_new_name
from lobby.groups import notices as group_notices
from lobby.groups.models import Group
from lobby.groups.selectors import admins_of
from lobby.groups.services import managing
from lobby.groups.services.locks import lock_group
from lobby.moderation import appeals, notices
from lobby.moderation.cheating import refunds
from lobby.moderation.models import Appeal, Report, Suspicion
from lobby.moderation.permissions import check_may_take
from lobby.services.departures import remove_from_tables
from lobby.tournaments import notices as tournament_notices
from lobby.tournaments.models import Tournament
from lobby.tournaments.services.conflicts import give_up_places
from lobby.tournaments.services.locks import lock_tournament
from lobby.tournaments.services.rounds import call_off

Kind = Measure.Kind

REPEAT_WITHIN = timedelta(minutes=1)


@retried_transaction
def warn(moderator: User, reason: str, player: User) -> Measure:
    if earlier := _just_taken(Kind.WARN, moderator, reason, player):
        return earlier
    measure = _record_on_player(Kind.WARN, moderator, reason, player)
    notify(player.pk, notices.WARNED, reason=reason)
    return measure


@retried_transaction
def shut_out(moderator: User, reason: str, player: User, duration: timedelta | None = None) -> Measure:
    """Suspends the player or, without a duration, bans them. Saving the player closes their sockets."""
    kind, until = (Kind.SUSPEND, timezone.now() + duration) if duration else (Kind.BAN, None)
    earlier = _just_taken(kind, moderator, reason, player)
    if earlier and (not (until and earlier.until) or abs(until - earlier.until) < REPEAT_WITHIN):
        return earlier
    measure = _record_on_player(kind, moderator, reason, player, until=until)
    give_up_places(moderator, player)
    update_access(player.pk)
    if kind == Kind.BAN:  # A ban settles the player's other cases, since nothing worse can follow from them.
        suspicions = Suspicion.objects.waiting().filter(player=player, partner=None)
        reports = Report.objects.waiting().filter(Q(player=player) | Q(player__owner=player), tournament_id=None)
        cases: list[Report | Suspicion] = [*reports, *suspicions]
        for case in cases:
            _settle(case, measure)
    transaction.on_commit(lambda: remove_from_tables(player), robust=True)  # If this fails, a job finishes it.
    return measure


@retried_transaction
def ban(moderator: User, reason: str, player: User, is_for_cheating: bool) -> Measure:
    measure = shut_out(moderator, reason, player)
    if is_for_cheating and not measure.refunds.exists():  # A form that is sent twice gets the first ban again.
        refunds.plan(measure)
    return measure


@retried_transaction
def rename(moderator: User, reason: str, player: User, name: str) -> Measure:
    earlier = _just_taken(Kind.RENAME, moderator, reason, player)
    if earlier and earlier.new_name == name:
        return earlier
    try:
        name = get_adapter().clean_username(name)
    except ValidationError as error:
        raise Refusal("bad_name", "%(why)s", why=error.messages[0]) from None
    (player,) = lock(player.pk)
    old = {"old_name": player.username, "old_name_key": player.name_key}
    measure = _record_on_player(Kind.RENAME, moderator, reason, player, new_name=name, **old)
    _set_name(player, name)
    _tell_of_new_name(player, notices.RENAMED, reason)
    return measure


@retried_transaction
def close_table(moderator: User, reason: str, duel: Duel) -> Measure:
    lock(*duel.player_ids)
    duel = rulings.close_table(duel)
    _check_and_notify(moderator, Kind.CLOSE, duel, notices.TABLE_CLOSED, reason)
    return Measure.objects.create(kind=Kind.CLOSE, moderator=moderator, reason=reason, duel_id=duel.pk)


@retried_transaction
def annul(moderator: User, reason: str, duel: Duel) -> Measure:
    check_may_take(
        moderator, Kind.ANNUL, duel
    )  # The check below comes too late for a group's table, which has changed.
    _check_and_notify(moderator, Kind.ANNUL, rulings.set_annulled(duel, True), notices.ANNULLED, reason)
    return Measure.objects.create(kind=Kind.ANNUL, moderator=moderator, reason=reason, duel_id=duel.pk, in_force=True)


@retried_transaction
def rename_tournament(moderator: User, reason: str, tournament: Tournament, name: str) -> Measure:
    tournament = lock_tournament(tournament.pk)
    if (former := tournament.name) == name:
        raise _done_already()
    tournament.update(name=name)
    notify(tournament.organiser_id, tournament_notices.RETITLED, tournament=tournament.pk, reason=reason)
    return _record_on_tournament(Kind.RETITLE, moderator, reason, tournament, old_name=former, new_name=name)


@retried_transaction
def cancel_tournament(moderator: User, reason: str, tournament: Tournament) -> Measure:
    """A cancelled tournament pairs no more rounds, gives no places, and is left out of every list."""
    tournament = lock_tournament(tournament.pk)
    if tournament.cancelled:
        raise _done_already()
    call_off(tournament, timezone.now(), tournament_notices.CANCELLED, reason=reason)
    return _record_on_tournament(Kind.CANCEL, moderator, reason, tournament)


@retried_transaction
def rename_group(moderator: User, reason: str, group: Group, name: str) -> Measure:
    group = _lock_group_for(moderator, Kind.RELABEL, group)
    if (former := group.name) == name:
        raise _done_already()
    managing.set_name(group, name)
    for admin in admins_of(group):
        notify(admin.pk, group_notices.RENAMED, None, "", reason=reason, **group_notices.details_of(group))
    names = {"old_name": former, "new_name": name}
    return Measure.objects.create(kind=Kind.RELABEL, moderator=moderator, reason=reason, group_id=group.pk, **names)


@retried_transaction
def close_group(moderator: User, reason: str, group: Group) -> Measure:
    group = _lock_group_for(moderator, Kind.DISBAND, group)
    if group.is_closed:
        raise _done_already()
    for player_id in managing.close(group):
        notify(player_id, group_notices.CLOSED, None, "", reason=reason, **group_notices.details_of(group))
    return Measure.objects.create(kind=Kind.DISBAND, moderator=moderator, reason=reason, group_id=group.pk)


def _lock_group_for(moderator: User, kind: Kind, seen: Group) -> Group:
    group = lock_group(seen.pk)
    if group is None:
        raise Refusal("group_gone", _("That group no longer exists."))
    check_may_take(moderator, kind, group)
    return group


@retried_transaction
def dismiss(moderator: User, reason: str, case: Report | Suspicion) -> Measure:
    """Closes a case without acting on the player."""
    check_may_take(moderator, Kind.DISMISS, case)
    about = {"duel_id": case.duel_id, "group_id": case.group_id} if isinstance(case, Report) else {}
    measure = Measure.objects.create(kind=Kind.DISMISS, moderator=moderator, reason=reason, player=case.player, **about)
    if not _settle(case, measure):
        raise _done_already()
    return measure


@retried_transaction
def answer_appeal(moderator: User, reason: str, appeal: Appeal) -> Measure:
    """Answers an appeal, and leaves its measure as it is."""
    (player,) = lock(appeal.player_id)
    check_may_take(moderator, Kind.ANSWER, appeal)
    reply = Measure.objects.create(kind=Kind.ANSWER, moderator=moderator, reason=reason, player=player)
    if not appeals.settle_appeal_of(appeal.measure, reply):
        raise _done_already()
    return reply


def settle_case(case: Report | Suspicion, measure: Measure) -> None:
    """Takes the case off the queue after a measure from its page. An undo does not settle a case."""
    if measure.kind != Kind.UNDO and not why_not(check_may_take, measure.moderator, Kind.DISMISS, case):
        _settle(case, measure)


def _settle(case: Report | Suspicion, measure: Measure) -> bool:
    if isinstance(case, Suspicion):
        waiting = Suspicion.objects.waiting().filter(pk=case.pk)
        return bool(waiting.update(dismissed_at=timezone.now(), handled_with=measure))
    was_waiting = bool(Report.objects.waiting().filter(pk=case.pk).update(handled_with=measure))
    if was_waiting:
        notify(case.reporter_id, notices.REPORT_HANDLED)
    return was_waiting


@retried_transaction
def undo(moderator: User, reason: str, measure: Measure) -> Measure:
    """Reverses a measure. Duels that a suspension or a ban voided stay void."""
    player = lock(measure.player_id)[0] if measure.player_id else None
    check_may_take(moderator, Kind.UNDO, measure)
    if not Measure.objects.filter(pk=measure.pk, in_force=True).update(in_force=False):
        raise Refusal("not_in_force", _("There is nothing to undo."))
    if player is None:
        duel = rulings.set_annulled(load(measure.duel_id), False)
        _check_and_notify(moderator, Kind.UNDO, duel, notices.DUEL_RESTORED, reason)
    elif measure.kind in SHUTTING_OUT:
        update_access(player.pk)
        if not sanctions_of(player.pk).exists():
            notify(player.pk, notices.SANCTION_LIFTED, reason=reason)
    elif measure.kind == Kind.RENAME:
        _set_name(player, measure.old_name)
        _tell_of_new_name(player, notices.NAME_RESTORED, reason)
    else:
        notify(player.pk, notices.WARNING_LIFTED, reason=reason)
    entry = Measure.objects.create(
        kind=Kind.UNDO, moderator=moderator, reason=reason, player=player, duel_id=measure.duel_id, undoes=measure
    )
    if measure.kind in SHUTTING_OUT:
        refunds.take_back(measure)
        appeals.settle_appeal_of(measure, entry)
    return entry


def _done_already() -> Refusal:
    return Refusal("done_already", _("That has been done already."))


def _just_taken(kind: Kind, moderator: User, reason: str, player: User) -> Measure | None:
    """The same measure, if it was taken a moment ago. A form sent twice, as from two tabs, then acts only once."""
    lock(player.pk)
    alike = player.measures.filter(kind=kind, moderator=moderator, reason=reason, in_force=True)
    return alike.filter(made_at__gt=timezone.now() - REPEAT_WITHIN).last()


def _record_on_player(kind: Kind, moderator: User, reason: str, player: User, **fields: Any) -> Measure:
    (player,) = lock(player.pk)
    check_may_take(moderator, kind, player)
    return Measure.objects.create(kind=kind, moderator=moderator, reason=reason, player=player, in_force=True, **fields)


def _record_on_tournament(kind: Kind, moderator: User, reason: str, tournament: Tournament, **names: str) -> Measure:
    check_may_take(moderator, kind, tournament)  # A refusal rolls back the caller's changes.
    about = {"player": tournament.organiser, "tournament_id": tournament.pk}
    return Measure.objects.create(kind=kind, moderator=moderator, reason=reason, **about, **names)


def _check_and_notify(moderator: User, kind: Kind, duel: Duel, notice: str, reason: str) -> None:
    # The check uses the duel as saved, since somebody may just have sat down. A refusal rolls back the ruling.
    check_may_take(moderator, kind, duel)
    for player_id in duel.player_ids:
        notify(player_id, notice, duel_id=duel.pk, reason=reason)


def _tell_of_new_name(player: User, notice: str, reason: str) -> None:
    """A program has no inbox, so its owner is told."""
    if player.owner_id:
        notify(player.owner_id, notices.PROGRAM_RENAMED, player.pk, reason=reason)
    else:
        notify(player.pk, notice, name=player.username, reason=reason)


def _set_name(player: User, name: str) -> None:
    player.username = name
    player.save(update_fields=["username", "name_key"])
    transaction.on_commit(lambda: show_new_name(player), robust=True)
