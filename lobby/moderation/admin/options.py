"""Which measures a page offers."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Model

from accounts.models import Measure, User
from accounts.players.sanctions import sanctions_of
from duels.models import Duel, Status
from lobby.tournaments.models import Tournament

Kind = Measure.Kind


class Option(NamedTuple):
    """A measure that a page offers."""

    kind: Measure.Kind
    target: Model

    @property
    def key(self) -> str:
        return f"{self.kind}-{self.target.pk}"

    @property
    def subject(self) -> str:
        return f"{str(self.target._meta.verbose_name).capitalize()}: {self.target}"


def on_player(player: User | None) -> Iterator[Option]:
    if player and not (player.is_bot or player.is_visitor or player.deleted_at):
        sanctions = list(sanctions_of(player.pk))
        is_banned = any(each.kind == Kind.BAN for each in sanctions)
        kinds = [Kind.WARN, Kind.RENAME] if is_banned else [Kind.WARN, Kind.RENAME, Kind.SUSPEND, Kind.BAN]
        yield from (Option(kind, player) for kind in kinds)
        yield from (Option(Kind.UNDO, each) for each in sanctions)


def on_duel(duel: Duel | None) -> Iterator[Option]:
    if duel and duel.is_live:
        yield Option(Kind.CLOSE, duel)
    elif duel and duel.status == Status.FINISHED and not duel.annulled:
        yield Option(Kind.ANNUL, duel)


def on_tournament(tournament: Tournament | None) -> Iterator[Option]:
    if tournament:
        yield Option(Kind.RETITLE, tournament)
        if not tournament.cancelled:
            yield Option(Kind.CANCEL, tournament)
