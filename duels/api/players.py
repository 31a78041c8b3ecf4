"""Players, their finished duels, and the leaderboard."""

import json
from collections.abc import Iterator
from datetime import date
from typing import Annotated, Literal

from django.http import HttpRequest, StreamingHttpResponse
from ninja import Query, Router
from pydantic import BaseModel, BeforeValidator, Field

from accounts.models import User
from config.api.errors import ApiError, errors, per_address
from config.api.inputs import Options, Paging, with_message
from config.api.root import IN_LINES, LINES
from config.server.background import background
from config.web import limits
from config.web.http import streamed
from duels.models import Outcome
from duels.ratings import leaderboard, statistics
from duels.records.period import ended_in, parse_date
from duels.records.writing import records_of, with_names
from duels.selectors.duels import in_histories

router = Router(tags=["Study"])

MAX_RECORDS = 1000
RECORDS_PER_QUERY = 50
TALLY_FIELDS = ["duels", "wins", "draws", "losses", "average", "best", "bonus_rate", "yatzy_rate"]

_MAX_AND_BEFORE = with_message(f"'max' is a number from 1 to {MAX_RECORDS}, and 'before' is the id of a duel.")
_Date = Annotated[
    date, BeforeValidator(parse_date), with_message("'since' and 'until' are dates, written as YYYY-MM-DD.")
]


class Player(BaseModel):
    """The average and the rates are null before a first duel. Rates run from 0 to 1."""

    name: str
    bot: bool = Field(description="Whether the player is a program or one of the site's bots.")
    owner: str = Field("", description="The name of its owner. Only a program has this key.")
    strength: int | None = Field(description="It is null for a bot or a program.")
    provisional: bool
    place: int | None = Field(description="It is null while the strength is provisional.")
    joined: date
    duels: int
    wins: int
    draws: int
    losses: int
    average: float | None
    best: int
    bonus_rate: float | None
    yatzy_rate: float | None


class RankedPlayer(BaseModel):
    place: int
    name: str
    strength: int
    rated_duels: int


class Leaderboard(BaseModel):
    players: list[RankedPlayer] = Field(description="Up to 50, the strongest first.")
    next_page: int | None


class RecordedRules(BaseModel):
    bonus_from: int
    jokers: int


class RecordedSeat(BaseModel):
    player: str
    moves: list[str]
    total: int
    bot: bool = Field(description="Whether the player is a program or one of the site's bots.")
    strength: int | None = Field(description="Just before the result. It is null for a bot, a program or a visitor.")


class Record(BaseModel):
    """All that is needed to check and replay a finished duel without the site."""

    format: Literal[1]
    rules: RecordedRules
    commitment: str
    seed: str
    seats: list[RecordedSeat] = Field(description="The host's, and then the guest's.")
    id: str
    kind: str = Field(description="How the duel began, such as `table`, `challenge`, `tournament` or `bot`.")
    clock: int | None = Field(description="The seconds for a whole card.")
    rated: bool
    annulled: bool
    ended_at: str = Field(json_schema_extra={"format": "date-time"})
    blind: bool = Field(False, description="It is present only for a blind table.")


class DuelFilter(Options):
    max: Annotated[int, Field(ge=1, le=MAX_RECORDS), _MAX_AND_BEFORE] = MAX_RECORDS
    before: Annotated[str | None, Field(pattern="^[-a-zA-Z0-9_]{1,12}$"), _MAX_AND_BEFORE] = Field(
        None, description="Only duels that are older than the one with this id."
    )
    since: _Date | None = Field(None, description="Only duels that ended on this date or later, in UTC.")
    until: _Date | None = Field(None, description="Only duels that ended on this date or earlier, in UTC.")


@router.get("/players/{name}/", response={200: Player, **errors(404)}, exclude_unset=True, summary="A player")
@per_address(limits.API_REQUESTS)
def player(request: HttpRequest, name: str) -> Player:
    """Case and accents in the name do not matter."""
    found = _named(name)
    tally = statistics.tally_of(found)
    about = Player(
        name=found.username,
        bot=found.is_bot,
        strength=None if found.is_bot else found.rating.strength,
        provisional=found.rating.provisional,
        place=leaderboard.place_of(found),
        joined=found.date_joined.date(),
        **{field: getattr(tally, field) for field in TALLY_FIELDS},
    )
    if found.owner:
        about.owner = found.owner.username
    return about


@router.get(
    "/players/{name}/duels/",
    response={200: Record, **errors(400, 404)},
    summary="A player's finished duels",
    openapi_extra=IN_LINES,
)
@per_address(limits.API_STREAMS)
def duels_of_a_player(request: HttpRequest, name: str, wanted: Query[DuelFilter]) -> StreamingHttpResponse:
    """The newest come first. Daily cards and practice are left out. For older ones, ask again with `before`."""
    results = _named(name).results.filter(in_histories()).exclude(outcome=Outcome.VOID)
    if wanted.before:
        last = results.filter(duel=wanted.before).first()
        if last is None:
            raise ApiError(400, "'before' is not one of this player's finished duels.")
        results = results.filter(ended_at__lte=last.ended_at).exclude(ended_at=last.ended_at, pk__gte=last.pk)
    try:
        results = results.filter(ended_in(wanted.since, wanted.until))
    except ValueError:
        raise ApiError(400, "'since' is after 'until'.") from None
    duel_ids = list(results.order_by("-ended_at", "-pk").values_list("duel", flat=True)[: wanted.max])
    return streamed(background.stream(limits.network_of(request.META["REMOTE_ADDR"]), _records, duel_ids), LINES)


@router.get("/leaderboard/", response={200: Leaderboard, **errors(400)}, summary="The leaderboard")
@per_address(limits.API_REQUESTS)
def leaderboard_page(request: HttpRequest, paging: Query[Paging]) -> Leaderboard:
    """The players by strength. `next_page` is null on the last page."""
    page = leaderboard.page(paging.page)
    players = [
        RankedPlayer(place=place, name=badge.name, strength=badge.strength, rated_duels=count)
        for place, badge, count in leaderboard.with_places(page)
    ]
    return Leaderboard(players=players, next_page=page.next_number)


def _named(name: str) -> User:
    if found := User.objects.named(name).select_related("rating").first():
        return found
    raise ApiError(404, "No player has that name.")


def _records(duel_ids: list[str]) -> Iterator[str]:
    for start in range(0, len(duel_ids), RECORDS_PER_QUERY):
        batch = duel_ids[start : start + RECORDS_PER_QUERY]
        records = records_of(with_names().filter(pk__in=batch))
        yield from (json.dumps(records[pk]) + "\n" for pk in batch if pk in records)
