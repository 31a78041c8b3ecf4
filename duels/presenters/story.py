"""The chance to win: at the table, as a review's chart, and in the sentence that names the turning point."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from django.utils.translation import gettext as _

from duels.models import Side
from duels.presenters.labels import BOX_NAMES
from duels.presenters.moves import in_per_cent
from duels.reviews import solution
from duels.rules.card import ROUNDS, Round
from duels.rules.lead import certain_outcome
from duels.selectors.viewing import DuelView
from duels.solver.winning.chance import chance_after


class ChanceSoFar(NamedTuple):
    chance: float
    rounds: int
    is_decided: bool


def chance_while_waiting(view: DuelView) -> ChanceSoFar | None:
    """The chance of a player who has finished, after the rounds that the opponent has played."""
    if not (rounds := view.rounds_with_a_chance):
        return None
    own, other = view.own.card, view.other.card
    if (outcome := certain_outcome(own, other)) is not None:
        return ChanceSoFar(outcome, rounds, is_decided=True)
    return ChanceSoFar(chance_after(solution.endgame(), own, other, rounds), rounds, is_decided=False)


@dataclass(frozen=True)
class ChanceChart:
    """It follows the seat that the view calls its own."""

    view: DuelView
    side: Side
    hosts_chances: list[float]

    @property
    def is_viewers(self) -> bool:
        """Whether the chance can be called "yours". On one device, both players read the same page."""
        return self.view.seated and not self.view.kind.shares_device

    @property
    def name(self) -> str:
        assert self.view.own.player
        return self.view.own.player.name

    @cached_property
    def chances(self) -> list[float]:
        """At the start and after each round. From the round in which a card was closed, it is the duel's outcome."""
        own = [0.5, *(each if self.side is Side.HOST else 1 - each for each in self.hosts_chances)]
        outcome = certain_outcome(self.view.own.card, self.view.other.card)
        assert outcome is not None
        return own + [outcome] * (ROUNDS + 1 - len(own))

    @property
    def line(self) -> str:
        """The points of an SVG polyline, with one unit for each round across, and 100 down."""
        return " ".join(f"{number},{100 * (1 - chance):.1f}" for number, chance in enumerate(self.chances))

    @property
    def in_words(self) -> str:
        return ", ".join(map(in_per_cent, self.chances[1:]))

    def change_in(self, number: int) -> dict[str, str]:
        return {"before": in_per_cent(self.chances[number - 1]), "after": in_per_cent(self.chances[number])}

    @cached_property
    def turning_round(self) -> int | None:
        """The round that moved the chance furthest toward the winner, or in a draw, furthest either way."""
        toward = 2 * self.chances[-1] - 1
        swings = [
            toward * (after - before) if toward else abs(after - before) for before, after in pairwise(self.chances)
        ]
        return swings.index(max(swings)) + 1 if max(swings) >= 0.01 else None

    @property
    def turning_point(self) -> str:
        if (number := self.turning_round) is None:
            return _("The duel was level from start to finish.")
        if self.is_viewers:
            change = _("your chance went from %(before)s to %(after)s") % self.change_in(number)
        else:
            change = _("%(name)s's chance went from %(before)s to %(after)s")
            change %= self.change_in(number) | {"name": self.name}
        figures = {"round": number, "change": change}
        if number > len(self.hosts_chances):
            return _("Round %(round)d was the turning point: %(closing)s, and %(change)s.") % (
                figures | self._closing()
            )
        own, other = (_scored(seat.card.rounds[number - 1]) for seat in (self.view.own, self.view.other))
        words = _("Round %(round)d was the turning point: with %(own)s against %(other)s, %(change)s.")
        return words % (figures | {"own": own, "other": other})

    def _closing(self) -> dict[str, str]:
        """Words for the card that was closed first."""
        seat = min(self.view.own, self.view.other, key=lambda seat: len(seat.card.rounds))
        assert seat.player
        if self.is_viewers and seat is self.view.own:
            return {"closing": _("your card was closed early")}
        return {"closing": _("%(name)s's card was closed early") % {"name": seat.player.name}}


def _scored(played: Round) -> str:
    words = _("%(points)d in “%(box)s” (joker)") if played.joker else _("%(points)d in “%(box)s”")
    return words % {"points": played.points, "box": BOX_NAMES[played.box]}
