"""A program at its table. The rules are in the services that pages call, and `view_of` decides what it sees."""

from django.http import Http404
from ninja import Router
from pydantic import BaseModel, Field

from accounts.programs.bearer import ProgramRequest, ProgramToken
from config.api.errors import ApiError, errors
from config.api.inputs import Body
from duels.api.schemas import DuelState
from duels.models import Duel, Status
from duels.rules.errors import MalformedMove
from duels.rules.moves import Close, Move, parse_move
from duels.selectors.duels import duel_or_404, load
from duels.selectors.viewing import public_name, view_of
from duels.services import play, refusals

router = Router(tags=["Play"], auth=ProgramToken())

_READING = {200: DuelState, **errors(401, 403, 404)}
_LONGEST_MOVE = 100


class NewMove(Body):
    move: str = Field(
        max_length=_LONGEST_MOVE,
        description="In the record's notation: `roll`, `roll 2 2 6` to keep those faces, `score chance`, "
        "or `score sixes joker 1 6` to turn a 1 into a 6 first.",
        examples=["roll"],
    )
    seen: int = Field(ge=0, description="The value of `own.seen` that the move answers.", examples=[0])


class Program(BaseModel):
    name: str
    owner: str
    takes_challenges: bool = Field(description="If not, only its owner and their other programs can challenge it.")


@router.get("/program/", response={200: Program, **errors(401, 403)}, summary="Check a token")
def read_program(request: ProgramRequest) -> Program:
    """The program that the token belongs to."""
    program = request.auth
    return Program(
        name=program.username, owner=public_name(program.owner), takes_challenges=program.access.takes_challenges
    )


@router.get("/duels/{slug:duel_id}/", response=_READING, summary="Read a duel")
def read_duel(request: ProgramRequest, duel_id: str) -> DuelState:
    """One of the program's own duels, as a person in its seat would see it."""
    return _state(request, _own_duel(request, duel_id))


@router.post("/duels/{slug:duel_id}/moves/", response=_READING | errors(400, 409), summary="Make a move")
def make_move(request: ProgramRequest, duel_id: str, body: NewMove) -> DuelState:
    """There are no turns: each player plays their card at their own pace.

    A move that is sent again with the same `seen` acts once, and gets the duel as it now stands. So when an answer is
    lost, just send the request again. Any other move with an outdated `seen` gets 409 and the code `stale`.
    """
    duel = _own_duel(request, duel_id)
    try:
        move = parse_move(body.move)
    except MalformedMove as error:
        raise ApiError(400, f"That is not a move: {error}.", "malformed_move") from None
    return _state(request, _play_once(duel, request.auth.pk, move, body.seen))


@router.post("/duels/{slug:duel_id}/give-up/", response=_READING | errors(409), summary="Give up")
def give_up(request: ProgramRequest, duel_id: str) -> DuelState:
    """Strikes the open boxes, and keeps the points so far. Before the first roll, it ends the duel without a result."""
    duel = _own_duel(request, duel_id)
    seat = duel.seat_of(request.auth.pk)
    if seat is None or seat.missed_first_roll or seat.card.closed:  # This repeats an earlier request.
        return _state(request, duel)
    if not seat.started:
        return _state(request, play.leave(duel, request.auth.pk))
    return _state(request, _play_once(duel, request.auth.pk, Close(), seat.move_count))


def _play_once(duel: Duel, program_id: int, move: Move, seen: int) -> Duel:
    try:
        return play.play(duel, program_id, move, seen)
    except refusals.Stale:
        seat = load(duel.pk).seat_of(program_id)
        assert seat
        if seat.moves[seen : seen + 1] == (move,):
            return seat.duel
        raise ApiError(409, f"'seen' is {seen}, but `own.seen` is now {seat.move_count}.", "stale") from None


def _own_duel(request: ProgramRequest, duel_id: str) -> Duel:
    """The duel, if the program has a seat at it or it is `gone`.

    Leaving a bot before the first roll clears both seats, so a repeat of that request could not find its duel
    otherwise. The state of such a duel shows no card.
    """
    try:
        duel = duel_or_404(duel_id)
    except Http404:
        raise ApiError(404, "No duel has that id.", "not_found") from None
    if not duel.seat_of(request.auth.pk) and duel.status != Status.GONE:
        raise refusals.not_seated()
    return duel


def _state(request: ProgramRequest, duel: Duel) -> DuelState:
    return DuelState.of(view_of(duel, request.auth.pk))
