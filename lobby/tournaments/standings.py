"""Points, places and best play. It knows nothing of Django."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from statistics import fmean
from typing import NamedTuple

MARGIN_CAP = 100


class Mark(StrEnum):
    WIN = "win"
    DRAW = "draw"
    LOSS = "loss"
    BYE = "bye"
    FORFEIT_WON = "forfeit_won"
    FORFEITED = "forfeited"
    NOTHING = "nothing"  # a moderator closed or annulled the duel
    PLAYING = "playing"
    MISSED = "missed"  # the player was not paired


_HALF_POINTS = {Mark.WIN: 2, Mark.BYE: 2, Mark.FORFEIT_WON: 2, Mark.DRAW: 1}


class Score(NamedTuple):
    """What one round gave one player."""

    mark: Mark = Mark.MISSED
    margin: int = 0
    lost: float | None = None  # against perfect play, once the card is reviewed

    @classmethod
    def of_cards(cls, total: int, opponent_total: int, lost: float | None = None) -> "Score":
        margin = total - opponent_total
        mark = Mark.WIN if margin > 0 else Mark.LOSS if margin else Mark.DRAW
        return cls(mark, max(-MARGIN_CAP, min(MARGIN_CAP, margin)), lost)

    @property
    def half_points(self) -> int:
        return _HALF_POINTS.get(self.mark, 0)

    @property
    def has_a_card(self) -> bool:
        return self.mark in (Mark.WIN, Mark.DRAW, Mark.LOSS)


class Standing(NamedTuple):
    player_id: int
    place: int
    half_points: int
    margin: int
    scores: tuple[Score, ...]  # one for each round so far

    @property
    def points(self) -> float:
        return self.half_points / 2

    @property
    def lost_per_card(self) -> float | None:
        """To the hundredth, as it is shown. None without a card, or while one awaits its review."""
        cards = [score.lost for score in self.scores if score.has_a_card]
        known = [lost for lost in cards if lost is not None]
        return round(fmean(known), 2) if cards and known == cards else None


def rank(scores: Mapping[int, Sequence[Score]]) -> list[Standing]:
    """Those who share a place stay in the order given."""
    sums = {
        player_id: (sum(each.half_points for each in own), sum(each.margin for each in own))
        for player_id, own in scores.items()
    }
    places: dict[tuple[int, int], int] = {}
    return [
        Standing(player_id, places.setdefault(sums[player_id], number), *sums[player_id], tuple(scores[player_id]))
        for number, player_id in enumerate(sorted(sums, key=sums.__getitem__, reverse=True), 1)
    ]


def best_play(standings: Sequence[Standing]) -> list[Standing]:
    """Nobody, until all the cards that bear on it are reviewed."""
    regulars = [each for each in standings if 2 * sum(score.has_a_card for score in each.scores) > len(each.scores)]
    losses = [lost for each in regulars if (lost := each.lost_per_card) is not None]
    fewest = min(losses, default=None)
    return [each for each in regulars if each.lost_per_card == fewest] if len(losses) == len(regulars) else []
