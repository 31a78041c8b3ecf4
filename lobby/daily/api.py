from datetime import date, datetime

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import BaseModel, Field

from config.api.errors import ApiError, errors, per_address
from config.api.inputs import Paging
from config.web import limits
from lobby.daily import dates, selectors

router = Router(tags=["Study"])


class DailyEntry(BaseModel):
    place: int
    name: str
    total: int
    lost: float | None = Field(description="The points lost to perfect play. It is null until the card is reviewed.")


class DailyRanking(BaseModel):
    date: date
    closes_at: datetime
    cards: int = Field(description="The number of ranked cards.")
    entries: list[DailyEntry] = Field(description="Up to 50, the best first.")
    next_page: int | None


@router.get("/daily/{day}/", response={200: DailyRanking, **errors(400, 404)}, summary="A daily duel's ranking")
@per_address(limits.API_REQUESTS)
def daily_ranking(request: HttpRequest, day: str, paging: Query[Paging]) -> DailyRanking:
    """`day` is written as YYYY-MM-DD. A date that has not begun in any time zone is a 404."""
    if not (shown := dates.parse(day)):
        raise ApiError(404, "That is not a date that has begun, written as YYYY-MM-DD.")
    histogram = selectors.histogram_of(shown)
    listed, rows = selectors.page_of(shown, histogram, paging.page)
    return DailyRanking(
        date=shown,
        closes_at=dates.closes_at(shown),
        cards=histogram.total(),
        entries=[
            DailyEntry(place=place, name=player.name, total=entry.total, lost=entry.points_lost)
            for place, player, entry in rows
        ],
        next_page=listed.next_number,
    )
