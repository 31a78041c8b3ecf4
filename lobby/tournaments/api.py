from datetime import datetime

from django.http import Http404, HttpRequest
from ninja import Router
from pydantic import BaseModel, Field

from config.api.errors import ApiError, errors, per_address
from config.web import limits
from duels.api.schemas import DuelTerms
from duels.selectors.viewing import public_name
from lobby.tournaments.models import Phase
from lobby.tournaments.rules.standings import Mark, best_play
from lobby.tournaments.selectors.lists import tournament_or_404
from lobby.tournaments.selectors.state import read_state

router = Router(tags=["Study"])


class Board(BaseModel):
    """A bye has null for the second player and for the duel."""

    players: list[str | None]
    duel: str | None


class Standing(BaseModel):
    name: str
    place: int | None = Field(description="It is null for a player without a place, and in a cancelled tournament.")
    points: float
    margin: int
    lost: float | None = Field(description="The points lost to perfect play, per card.")
    results: list[Mark] = Field(
        description="One for each round. It is `nothing` if the duel was closed or annulled, or if the opponent "
        "forfeited after this player had given up or run out of time."
    )


class Tournament(BaseModel):
    id: int
    name: str
    organiser: str
    status: Phase
    cancelled: bool = Field(description="Whether a moderator cancelled it, or it was called off before it began.")
    terms: DuelTerms
    starts_at: datetime | None = Field(description="The set start, if it has one.")
    planned_rounds: int
    rounds: list[list[Board]]
    standings: list[Standing]
    best_play: list[str] = Field(description='The names of the players who won "Best play".')


@router.get("/tournaments/{int:tournament_id}/", response={200: Tournament, **errors(404)}, summary="A tournament")
@per_address(limits.API_REQUESTS)
def tournament(request: HttpRequest, tournament_id: int) -> Tournament:
    """Its terms, its rounds so far, and its standings."""
    try:
        state = read_state(found := tournament_or_404(tournament_id))
    except Http404:
        raise ApiError(404, "No tournament has that id.") from None
    names: dict[int | None, str] = {pk: public_name(entrant.player) for pk, entrant in state.entrants.items()}
    return Tournament(
        id=found.pk,
        name=found.name,
        organiser=public_name(found.organiser),
        status=Phase(found.status),
        cancelled=found.cancelled,
        terms=DuelTerms.of(found.terms),
        starts_at=found.starts_at,
        planned_rounds=found.rounds,
        rounds=[
            [Board(players=[names.get(pk) for pk in board.pair], duel=board.duel_id) for board in boards]
            for boards in state.rounds
        ],
        standings=[
            Standing(
                name=names[each.player_id],
                place=each.place,
                points=each.points,
                margin=each.margin,
                lost=each.lost_per_card,
                results=[score.mark for score in each.scores],
            )
            for each in state.standings
        ],
        best_play=[names[each.player_id] for each in best_play(state.standings) if found.has_final_places],
    )
