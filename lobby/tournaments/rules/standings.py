"""Points, places and the "Best play" prize. The module does not use Django."""

from collections.abc import Collection, Mapping, Sequence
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
    NOTHING = "nothing"  # the duel was closed or annulled, or the opponent forfeited after this card was given up
    PLAYING = "playing"
    MISSED = "missed"  # the player was not paired


class NoPlace(StrEnum):
    """Why a player has no place."""

    BANNED = "banned"
    GAVE_UP = "gave_up"  # as a moderator or an organiser, they made a ruling from which they could gain
    NEVER_ROLLED = "never_rolled"


_HALF_POINTS = {Mark.WIN: 2, Mark.BYE: 2, Mark.FORFEIT_WON: 2, Mark.DRAW: 1}


class Score(NamedTuple):
    """What one round gave one player."""

    mark: Mark = Mark.MISSED
    margin: int = 0
    lost: float | None = None  # points lost against perfect play, once the card is reviewed
    rolled: bool = False

    @classmethod
    def of_cards(cls, total: int, opponent_total: int, lost: float | None = None) -> "Score":
        margin = total - opponent_total
        mark = Mark.WIN if margin > 0 else Mark.LOSS if margin else Mark.DRAW
        return cls(mark, max(-MARGIN_CAP, min(MARGIN_CAP, margin)), lost, rolled=True)

    @property
    def half_points(self) -> int:
        return _HALF_POINTS.get(self.mark, 0)

    @property
    def has_a_card(self) -> bool:
        return self.mark in (Mark.WIN, Mark.DRAW, Mark.LOSS)


class Standing(NamedTuple):
    player_id: int
    place: int | None
    half_points: int
    margin: int
    scores: tuple[Score, ...]  # one for each round so far
    no_place: NoPlace | None = None
    banned_by: int | None = None  # the moderator's id

    @property
    def absences(self) -> int:
        return sum(score.mark in (Mark.FORFEITED, Mark.MISSED) for score in self.scores)

    @property
    def merit(self) -> tuple[int, int, int]:
        """The sort key for places. Absences count before the margin. Otherwise a forfeit would beat a heavy loss."""
        return self.half_points, -self.absences, self.margin

    @property
    def has_rolled(self) -> bool:
        return any(score.rolled for score in self.scores)

    @property
    def points(self) -> float:
        return self.half_points / 2

    @property
    def lost_per_card(self) -> float | None:
        """The average points lost, rounded as it is shown. None without a card, or while one awaits its review."""
        cards = [score.lost for score in self.scores if score.has_a_card]
        known = [lost for lost in cards if lost is not None]
        return round(fmean(known), 2) if cards and known == cards else None


def rank(scores: Mapping[int, Sequence[Score]], bans: Mapping[int, int], gave_up: Collection[int]) -> list[Standing]:
    """Returns the standings. Players with a place come first, and tied players keep the order of `scores`.

    `bans` maps each banned player to the moderator who banned them. Those in `gave_up` have given up their place.
    """
    field = [_add_up(player_id, own, bans.get(player_id)) for player_id, own in scores.items()]
    field.sort(key=lambda each: each.merit, reverse=True)
    banned = [each for each in field if each.banned_by and each.has_rolled]
    placed: list[Standing] = []
    unplaced: list[Standing] = []
    places: dict[tuple[int, int, int], int] = {}
    for each in field:
        gains_by_own_ban = any(rival.banned_by == each.player_id and rival.merit >= each.merit for rival in banned)
        if each.banned_by:
            unplaced.append(each._replace(no_place=NoPlace.BANNED))
        elif each.player_id in gave_up or (each.has_rolled and gains_by_own_ban):
            unplaced.append(each._replace(no_place=NoPlace.GAVE_UP))
        elif not each.has_rolled:
            unplaced.append(each._replace(no_place=NoPlace.NEVER_ROLLED))
        else:
            placed.append(each._replace(place=places.setdefault(each.merit, len(placed) + 1)))
    return placed + unplaced


def _add_up(player_id: int, scores: Sequence[Score], banned_by: int | None) -> Standing:
    half_points, margin = sum(each.half_points for each in scores), sum(each.margin for each in scores)
    return Standing(player_id, None, half_points, margin, tuple(scores), banned_by=banned_by)


def best_play(standings: Sequence[Standing]) -> list[Standing]:
    """The winners of "Best play": the fewest points lost per card, among placed players who played most rounds.

    Nobody wins until those cards are reviewed. A moderator cannot win by banning somebody who played at least as well.
    """
    regulars = [each for each in standings if 2 * sum(score.has_a_card for score in each.scores) > len(each.scores)]
    losses = {each: lost for each in regulars if (lost := each.lost_per_card) is not None}
    if len(losses) < len(regulars):
        return []
    banned = [each for each in regulars if each.banned_by]
    candidates = [
        each
        for each in regulars
        if each.place
        and not any(rival.banned_by == each.player_id and losses[rival] <= losses[each] for rival in banned)
    ]
    fewest = min((losses[each] for each in candidates), default=None)
    return [each for each in candidates if losses[each] == fewest]
