"""The review of a finished duel. `manage.py review --json` prints the same for the duel's record."""

from contextlib import suppress
from typing import Any

from django.http import HttpRequest
from ninja import Router
from pydantic import BaseModel, Field

from config.api.errors import ApiError, errors, per_address
from config.server.background import background
from config.web import limits
from duels.coach.presenters.review_json import review_as_json
from duels.models import Duel
from duels.reviews.cards import review_for
from duels.rules.scoring import Box
from duels.selectors.duels import load, skip_if_damaged
from duels.selectors.viewing import recorded_name

router = Router(tags=["Study"])


class Odds(BaseModel):
    """The chances of getting a box by going for it, after the move made and after the best one."""

    box: Box
    move: float
    best: float
    joker: bool = Field(description="Whether both chances count on a joker.")


class WinChance(BaseModel):
    move: float
    best: float


class Decision(BaseModel):
    """Any move except the roll that opens a round."""

    number: int = Field(description="Its position among the seat's moves, from 1.")
    round: int
    roll: int
    dice: list[int]
    move: str
    best: str = Field(description="The move with the highest expected score.")
    lost: float
    why: str = Field("", description="The coach's explanation. Only a move that lost points has it.")
    odds: list[Odds] = Field([], description="The percentages that `why` names, from 0 to 1.")
    gamble: bool = Field(False, description="It is present if the move lost points, but raised the chance to win.")
    win_chance: WinChance | None = Field(None, description="Only a good gamble has it.")


class ReviewedSeat(BaseModel):
    player: str
    bot: bool = Field(description="Whether the player is a program or one of the site's bots.")
    total: int
    lost: float = Field(description="The points that the decisions lost to perfect play.")
    luck: float = Field(description="The points that the dice gave or took.")
    decisions: list[Decision]


class Review(BaseModel):
    seats: list[ReviewedSeat] = Field(description="The host's, and then the guest's.")
    win_chances: list[float] = Field(description="The host's chance to win after each round that both played.")


@router.get(
    "/duels/{slug:duel_id}/review/",
    response={200: Review, **errors(404)},
    exclude_unset=True,
    summary="A finished duel's review",
)
@per_address(limits.API_REVIEWS)
def review(request: HttpRequest, duel_id: str) -> dict[str, Any]:
    """The decisions against perfect play, the luck, and the chances to win. A sealed daily card has none."""
    if not Duel.objects.filter(pk=duel_id).exists():
        raise ApiError(404, "No duel has that id.")
    try:
        found = background.call(_review, duel_id)  # The solver would hold up the moves in this process.
    except ChildProcessError:
        raise ApiError(503, "The review could not be made just now.", headers={"Retry-After": "5"}) from None
    if found is None:
        raise ApiError(404, "That duel has no review: it is unfinished or void, or its dice are still sealed.")
    return found


def _review(duel_id: str) -> dict[str, Any] | None:
    with skip_if_damaged(duel_id), suppress(Duel.DoesNotExist):
        duel = load(duel_id)
        if reviewed := review_for(duel, None):
            found = review_as_json([recorded_name(seat) for seat in duel.seats], *reviewed)
            for seat, fields in zip(duel.seats, found["seats"], strict=True):
                fields["bot"] = bool(seat.player and seat.player.is_bot)
            return found
    return None
