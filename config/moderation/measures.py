"""What a moderator can do. Each measure is one transaction with its audit entry, and tells those whom it concerns."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from allauth.account.adapter import get_adapter
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.locks import lock
from accounts.models import Measure, Notice, Report, Suspicion, User
from accounts.notices import notify
from accounts.refusals import Refusal
from accounts.sanctions import SHUTTING_OUT, update_access
from duels.models import Duel
from duels.selectors import load
from duels.services import rulings
from duels.services.names import show_new_name
from lobby.services.departures import depart

Kind = Measure.Kind

OUT_OF_REACH = _("Nobody can act on themselves or on a superuser, and only a superuser on a moderator.")


def may_act_on(moderator: User, player: User) -> bool:
    return not (player == moderator or player.is_superuser or (player.is_staff and not moderator.is_superuser))


def check_may_act(moderator: User, players: Iterable[User | None]) -> None:
    if not all(may_act_on(moderator, player) for player in players if player):
        raise Refusal("out_of_reach", OUT_OF_REACH)


@transaction.atomic
def warn(moderator: User, reason: str, player: User) -> Measure:
    measure = _on_player(Kind.WARN, moderator, reason, player)
    notify(player.pk, Notice.Kind.WARNED, reason=reason)
    return measure


@transaction.atomic
def shut_out(moderator: User, reason: str, player: User, duration: timedelta | None = None) -> Measure:
    """A suspension, or with no duration a ban. Saving the player makes their sockets close."""
    until = timezone.now() + duration if duration else None
    measure = _on_player(Kind.SUSPEND if duration else Kind.BAN, moderator, reason, player, until=until)
    update_access(player.pk)
    transaction.on_commit(lambda: depart(player), robust=True)  # if it fails, a chore finishes it
    return measure


@transaction.atomic
def rename(moderator: User, reason: str, player: User, name: str) -> Measure:
    try:
        name = get_adapter().clean_username(name)
    except ValidationError as error:
        raise Refusal("bad_name", "%(why)s", why=error.messages[0]) from None
    (player,) = lock(player.pk)
    old = {"old_name": player.username, "old_name_key": player.name_key}
    measure = _on_player(Kind.RENAME, moderator, reason, player, **old)
    _set_name(player, name)
    notify(player.pk, Notice.Kind.RENAMED, name=name, reason=reason)
    return measure


@transaction.atomic
def close_table(moderator: User, reason: str, duel: Duel) -> Measure:
    lock(*duel.player_ids)
    duel = rulings.close_table(duel)
    _tell_the_players(moderator, duel, Notice.Kind.TABLE_CLOSED, reason)
    return Measure.objects.create(kind=Kind.CLOSE, moderator=moderator, reason=reason, duel_id=duel.pk)


@transaction.atomic
def annul(moderator: User, reason: str, duel: Duel) -> Measure:
    _tell_the_players(moderator, rulings.set_annulled(duel, True), Notice.Kind.ANNULLED, reason)
    return Measure.objects.create(kind=Kind.ANNUL, moderator=moderator, reason=reason, duel_id=duel.pk, in_force=True)


def dismiss(moderator: User, reason: str, case: Report | Suspicion) -> Measure:
    """Decide that a case calls for nothing."""
    about = {"player": case.player, "duel_id": case.duel_id if isinstance(case, Report) else ""}
    return Measure.objects.create(kind=Kind.DISMISS, moderator=moderator, reason=reason, **about)


def settle_case(case: Report | Suspicion, measure: Measure) -> None:
    """The first measure that answers a case takes it off the queue."""
    if isinstance(case, Suspicion):
        Suspicion.objects.filter(pk=case.pk, dismissed_at=None).update(dismissed_at=timezone.now())
    elif Report.objects.filter(pk=case.pk, handled_with=None).update(handled_with=measure):
        notify(case.reporter_id, Notice.Kind.REPORT_HANDLED)


@transaction.atomic
def undo(moderator: User, reason: str, measure: Measure) -> Measure:
    """Cards that a suspension or a ban closed stay closed."""
    player = lock(measure.player_id)[0] if measure.player_id else None
    check_may_act(moderator, [player])
    if not Measure.objects.filter(pk=measure.pk, in_force=True).update(in_force=False):
        raise Refusal("not_in_force", _("There is nothing to undo."))
    if player is None:
        duel = rulings.set_annulled(load(measure.duel_id), False)
        _tell_the_players(moderator, duel, Notice.Kind.DUEL_RESTORED, reason)
    elif measure.kind in SHUTTING_OUT:
        update_access(player.pk)
        notify(player.pk, Notice.Kind.SANCTION_LIFTED, reason=reason)
    elif measure.kind == Kind.RENAME:
        if player.measures.filter(kind=Kind.RENAME, in_force=True, pk__gt=measure.pk).exists():
            raise Refusal("renamed_since", _("This player was renamed again. Undo that first."))
        _set_name(player, measure.old_name)
        notify(player.pk, Notice.Kind.NAME_RESTORED, reason=reason)
    else:
        notify(player.pk, Notice.Kind.WARNING_LIFTED, reason=reason)
    return Measure.objects.create(
        kind=Kind.UNDO, moderator=moderator, reason=reason, player=player, duel_id=measure.duel_id, undoes=measure
    )


def _on_player(kind: Kind, moderator: User, reason: str, player: User, **fields: Any) -> Measure:
    (player,) = lock(player.pk)
    check_may_act(moderator, [player])
    if player.is_bot or player.deleted_at:
        raise Refusal("nobody", _("Nobody is behind that account."))
    if kind in SHUTTING_OUT and player.measures.filter(kind=Kind.BAN, in_force=True).exists():
        raise Refusal("banned", _("That player is banned already."))
    return Measure.objects.create(kind=kind, moderator=moderator, reason=reason, player=player, in_force=True, **fields)


def _tell_the_players(moderator: User, duel: Duel, kind: Notice.Kind, reason: str) -> None:
    # Checked on the duel as it was saved, since somebody may just have sat down. A refusal rolls it all back.
    check_may_act(moderator, [seat.player for seat in duel.seats])
    for player_id in duel.player_ids:
        notify(player_id, kind, duel_id=duel.pk, reason=reason)


def _set_name(player: User, name: str) -> None:
    player.username = name
    player.save(update_fields=["username", "name_key"])
    transaction.on_commit(lambda: show_new_name(player.pk), robust=True)
