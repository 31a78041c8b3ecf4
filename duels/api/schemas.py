"""A duel as a program sees it. It is made from a `DuelView` alone, so it can hold nothing that a page would hide."""

from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any, Literal, Self

from pydantic import BaseModel, Field

from duels.models import Outcome, Status
from duels.models.terms import Terms
from duels.rules.card import Round
from duels.rules.moves import Score
from duels.rules.scoring import Box, score
from duels.selectors.viewing import DuelView, SeatView


class DuelTerms(BaseModel):
    max_strength: int | None
    rated: bool
    clock: int = Field(description="The seconds for a whole card, from its first roll.")
    bonus_from: int = Field(description="The points in the upper boxes that earn the bonus of 35.")
    jokers: int
    blind: bool = Field(description="Whether the other card is hidden until one's own is finished.")

    @classmethod
    def of(cls, terms: Terms) -> Self:
        return cls(**asdict(terms))


class PlayedRound(BaseModel):
    rolls: list[list[int]] = Field(description="The five dice after each roll.")
    move: str = Field(description="The move that ended the round, such as `score sixes joker 1 6`.")
    box: Box
    points: int


class SeenCard(BaseModel):
    """A seat, with as much of its card as the program may see. A round shows once the program has scored its own."""

    name: str
    bot: bool = Field(description="Whether the player is a program or one of the site's bots.")
    round: int | None = Field(
        description="The round that the player is in: 0 before the first roll, and null after the last."
    )
    dice: list[int] = Field(
        description="The five dice. It is empty before a round's first roll, and while they are hidden."
    )
    rounds: list[PlayedRound]
    jokers_left: int
    bonus: int
    total: int = Field(description="The points of the rounds that show, with the bonus.")
    deadline: datetime | None = Field(
        description="When the seat is lost without a first roll, or else when the card closes."
    )
    closing: Literal["gave_up", "time"] | None = Field(description="Why the card was closed early, if it was.")


class OwnCard(SeenCard):
    """The program's own seat."""

    seen: int = Field(description="The number of moves made so far. Send it with the next move.")
    done: bool = Field(description="Whether the program has no move left to make.")
    rolls_left: int
    open_boxes: list[Box]
    offers: dict[Box, int] = Field(
        description="The points that the dice would score in each open box, without a joker."
    )


class DuelState(BaseModel):
    id: str
    status: Status = Field(description="It is `gone` if the program left a bot before the first roll.")
    outcome: Outcome | None = Field(description="The program's result, once the duel is over.")
    terms: DuelTerms
    commitment: str = Field(description="The SHA-256 of the seed, which fixes all the dice.")
    seed: str | None = Field(description="It is null until the duel is over.")
    own: OwnCard | None = Field(description="It is null only if the duel is `gone`.")
    other: SeenCard | None

    @classmethod
    def of(cls, view: DuelView) -> Self:
        return cls(
            id=view.id,
            status=Status(view.status),
            outcome=Outcome(view.own.result.outcome) if view.seated and view.own.result else None,
            terms=DuelTerms.of(view.terms),
            commitment=view.commitment,
            seed=view.seed,
            own=_own_card(view) if view.seated else None,
            other=SeenCard(**_seen(view.other)) if view.seated else None,
        )


def _own_card(view: DuelView) -> OwnCard:
    card, seen = view.own.card, _seen(view.own)
    assert view.own_moves is not None
    return OwnCard(
        **seen,
        seen=view.own_moves,
        done=not view.playing,
        rolls_left=card.rolls_left if view.playing else 0,
        open_boxes=list(card.open_boxes),
        offers={box: score(box, card.dice) for box in card.open_boxes} if view.playing and card.dice else {},
    )


def _seen(seat: SeatView) -> dict[str, Any]:
    card, player = seat.card, seat.player
    assert player
    return {
        "name": player.username or "(deleted)",
        "bot": player.is_bot,
        "round": seat.visible.round_number,
        "dice": () if card.done else card.dice,
        "rounds": [_played(each) for each in card.rounds],
        "jokers_left": card.jokers_left,
        "bonus": card.bonus,
        "total": card.total,
        "deadline": seat.deadline_ms and datetime.fromtimestamp(seat.deadline_ms / 1000, UTC),
        "closing": seat.closing or None,
    }


def _played(played: Round) -> dict[str, Any]:
    rolls, move = [throw.dice for throw in played.throws], str(Score(played.box, played.joker))
    return {"rolls": rolls, "move": move, "box": played.box, "points": played.points}
