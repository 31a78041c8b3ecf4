"""Which measures a page of the admin offers. `permissions` then decides which of them this moderator may take."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Model

from accounts.models import Measure, User
from accounts.players.sanctions import sanctions_of
from duels.models import Duel, Status
from lobby.groups.models import Group
from lobby.moderation.models import Appeal, Report, Suspicion
from lobby.moderation.permissions import accused_in, can_be_banned_after_leaving
from lobby.tournaments.models import Tournament

Kind = Measure.Kind


class Button(NamedTuple):
    """Leads to the form for one measure on one target."""

    kind: Measure.Kind
    target: Model

    @property
    def key(self) -> str:
        return f"{self.kind}-{self.target.pk}"

    @property
    def target_label(self) -> str:
        return f"{str(self.target._meta.verbose_name).capitalize()}: {self.target}"


def buttons_for(row: Model | None) -> Iterator[Button]:
    if isinstance(row, Report | Suspicion):
        yield from _for_case(row)
    elif isinstance(row, Appeal):
        yield from buttons_for(row.measure)
        if not row.handled_with_id:
            yield Button(Kind.ANSWER, row)
    elif isinstance(row, User) and row.deleted_at:
        bans = [Button(Kind.UNDO, each) for each in sanctions_of(row.pk)]
        yield from bans or ([Button(Kind.BAN, row)] if can_be_banned_after_leaving(row) else [])
    elif isinstance(row, User) and row.is_program:
        yield Button(Kind.RENAME, row)
    elif isinstance(row, User) and not (row.is_bot or row.is_visitor):
        sanctions = list(sanctions_of(row.pk))
        is_banned = any(each.kind == Kind.BAN for each in sanctions)
        kinds = [Kind.WARN, Kind.RENAME] if is_banned else [Kind.WARN, Kind.RENAME, Kind.SUSPEND, Kind.BAN]
        yield from (Button(kind, row) for kind in kinds)
        yield from (Button(Kind.UNDO, each) for each in sanctions)
    elif isinstance(row, Duel) and row.is_live:
        yield Button(Kind.CLOSE, row)
    elif isinstance(row, Duel) and row.status == Status.FINISHED and not row.annulled:
        yield Button(Kind.ANNUL, row)
    elif isinstance(row, Tournament):
        yield Button(Kind.RETITLE, row)
        if not row.cancelled:
            yield Button(Kind.CANCEL, row)
    elif isinstance(row, Group):
        yield Button(Kind.RELABEL, row)
        if not row.is_closed:
            yield Button(Kind.DISBAND, row)
    elif isinstance(row, Measure) and row.in_force:
        yield Button(Kind.UNDO, row)


def _for_case(case: Report | Suspicion) -> Iterator[Button]:
    for player in accused_in(case):
        yield from buttons_for(player)
    if isinstance(case, Report):
        yield from buttons_for(Duel.objects.filter(pk=case.duel_id).first())
        if case.tournament_id:
            yield from buttons_for(Tournament.objects.filter(pk=case.tournament_id).first())
        if case.group_id:
            yield from buttons_for(Group.objects.filter(pk=case.group_id).first())
    if not (case.handled_with_id if isinstance(case, Report) else case.dismissed_at):
        yield Button(Kind.DISMISS, case)
