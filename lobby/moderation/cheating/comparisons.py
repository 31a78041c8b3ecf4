"""Sets a player's figure beside those of honest players, for the pictures on a moderator's pages."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import sqrt
from statistics import NormalDist, fmean

import numpy as np

from accounts.models import User
from duels.coach.services.starting_strength import loss_at, starting_cards_of, strength_from
from duels.models import Result
from lobby.moderation.cheating import signs
from lobby.moderation.cheating.checks import latest_checked_cards
from lobby.moderation.models import Suspicion

# Simulated honest players, who misjudge every move a little, as the bots do. A test plays them again.
# Each row has the points lost on an average card, their standard deviation, and the share of close calls found.
HONEST_PLAYERS = [
    (3.7, 1.6, 0.47),
    (8.5, 2.7, 0.38),
    (16.9, 4.5, 0.29),
    (28.7, 6.7, 0.23),
    (40.3, 9.3, 0.19),
    (74.6, 16.1, 0.14),
]
_BARS = 40
_MEDIAN_SPREADS_MORE = 1.25  # The median of a few cards varies this many times as much as their mean.


@dataclass(frozen=True)
class Comparison:
    """For the templates in `admin/evidence/`. Coordinates are strings, so that no locale gives them a decimal comma."""

    subject: str  # the name of its template
    value: float
    honest: NormalDist
    axis: range
    cards: int
    strength: int = 0  # of the honest players
    details: dict[str, object] = field(default_factory=dict)  # what only its own template shows

    @property
    def usual(self) -> tuple[float, float]:
        """Where 19 of 20 honest players lie."""
        return max(self.axis[0], self.honest.inv_cdf(0.025)), min(self.axis[-1], self.honest.inv_cdf(0.975))

    @property
    def marker(self) -> str:
        return f"{100 * (self.value - self.axis[0]) / (self.axis[-1] - self.axis[0]):.1f}"

    @property
    def bars(self) -> list[tuple[str, str]]:
        """The middle and the top of each bar, in a box of 100 by 100."""
        edges = np.linspace(self.axis[0], self.axis[-1], _BARS + 1)
        shares = np.diff([self.honest.cdf(edge) for edge in edges])
        heights = enumerate(90 * shares / shares.max())
        return [(f"{100 * (n + 0.5) / _BARS:.2f}", f"{100 - height:.1f}") for n, height in heights if height >= 0.5]


def comparison_for(suspicion: Suspicion) -> Comparison | None:
    """It reads the cards that raised the flag, however the player has played since."""
    cards = list(Result.objects.filter(player=suspicion.player_id, duel__in=suspicion.duel_ids))
    if suspicion.kind == Suspicion.Kind.COPYING:
        return _of_close_calls(suspicion.player, cards)
    if suspicion.kind == Suspicion.Kind.LOW_START and cards:
        return _of_points_lost(suspicion, cards)
    if suspicion.kind == Suspicion.Kind.FORESIGHT:
        return Comparison("luck", suspicion.figure, NormalDist(), _axis(-4, suspicion.figure, 4), suspicion.duels)
    return None


def latest_close_calls(player: User) -> Comparison | None:
    cards = [card for card in latest_checked_cards(player.pk) if card.close_calls]
    return _of_close_calls(player, cards) if len(cards) >= signs.FEWEST_CARDS else None


def _of_close_calls(player: User, cards: Sequence[Result]) -> Comparison | None:
    found, calls = signs.close_calls_in(cards)
    if not calls:
        return None
    # A newcomer may be far stronger than their rating, so the player gets the better of the two.
    lost = min(loss_at(player.rating.mu), fmean(card.lost or 0 for card in cards))
    share = _honest(lost)[1]
    honest = NormalDist(100 * share, 100 * sqrt(share * (1 - share) / calls))
    strength = round(strength_from([lost]) / 50) * 50
    details: dict[str, object] = {"found": found, "calls": calls, "flawless": signs.flawless_in(cards)}
    return Comparison("close_calls", 100 * found / calls, honest, range(0, 101, 25), len(cards), strength, details)


def _of_points_lost(suspicion: Suspicion, cards: Sequence[Result]) -> Comparison:
    lost, value = loss_at(suspicion.figure), signs.typical_loss(cards)
    honest = NormalDist(lost, _MEDIAN_SPREADS_MORE * _honest(lost)[0] / sqrt(len(cards)))
    starting = list(starting_cards_of(suspicion.player_id).order_by("ended_at"))
    axis = _axis(0, lost + 3 * honest.stdev, 25)
    return Comparison("points_lost", value, honest, axis, len(cards), round(suspicion.figure), {"starting": starting})


def _honest(lost: float) -> tuple[float, float]:
    """The standard deviation of a card's loss, and the share of close calls found, for those who lose this much."""
    losses, deviations, shares = zip(*HONEST_PLAYERS, strict=True)
    return float(np.interp(lost, losses, deviations)), float(np.interp(lost, losses, shares))


def _axis(low: int, reaching: float, step: int) -> range:
    while (reaching - low) / step > 6:
        step *= 2
    return range(low, int(reaching) + step + 1, step)
