"""The read-only JSON API. docs/api.md describes it."""

import json
from collections.abc import AsyncIterator

from asgiref.sync import sync_to_async
from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest, JsonResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase

from accounts import limits, ranking
from accounts.api import View as View  # released here
from accounts.api import api_error, endpoint
from accounts.http import player_or_404
from accounts.paging import Page
from duels import statistics
from duels.models import Outcome, Result
from duels.selectors import on_record
from duels.sight import record_json

MAX_RECORDS = 1000
RECORDS_PER_QUERY = 50
TALLY_FIELDS = ["duels", "wins", "draws", "losses", "average", "best", "bonus_rate", "yatzy_rate"]


class StreamOptions(forms.Form):
    max = forms.IntegerField(required=False, min_value=1, max_value=MAX_RECORDS)
    before = forms.SlugField(required=False, max_length=12)


@endpoint(limits.API_REQUESTS)
def player(request: HttpRequest, name: str) -> HttpResponseBase:
    found = player_or_404(name)
    tally = statistics.tally_of(found)
    about = {
        "name": found.username,
        "bot": found.is_bot,
        "strength": None if found.is_bot else found.rating.strength,
        "provisional": found.rating.provisional,
        "place": ranking.place_of(found),
        "joined": found.date_joined.date(),
    }
    return JsonResponse(about | {field: getattr(tally, field) for field in TALLY_FIELDS})


@endpoint(limits.API_REQUESTS)
def leaderboard(request: HttpRequest) -> HttpResponseBase:
    page = Page.of(ranking.ranked(), request, ranking.PAGE_SIZE)
    players = [
        {"place": place, "name": badge.name, "strength": badge.strength, "rated_duels": count}
        for place, badge, count in ranking.with_places(page)
    ]
    return JsonResponse({"players": players, "next_page": page.number + 1 if page.has_next else None})


@endpoint(limits.API_STREAMS)
def duels(request: HttpRequest, name: str) -> HttpResponseBase:
    results = player_or_404(name).results.filter(on_record()).exclude(outcome=Outcome.VOID)
    options = StreamOptions(request.GET)
    if not options.is_valid():
        return api_error(400, f"'max' is a number from 1 to {MAX_RECORDS}, and 'before' is the id of a duel.")
    before = options.cleaned_data["before"]
    last = results.filter(duel=before).first() if before else None
    if before and not last:
        return api_error(400, "'before' is not one of this player's finished duels.")
    lines = _stream(results, last, options.cleaned_data["max"] or MAX_RECORDS)
    # Django would gzip each batch as a file of its own, and many clients read only the first.
    return StreamingHttpResponse(lines, content_type="application/x-ndjson", headers={"Content-Encoding": "identity"})


async def _stream(results: QuerySet[Result], last: Result | None, wanted: int) -> AsyncIterator[str]:
    while wanted > 0:
        lines, last = await sync_to_async(_batch)(results, last, min(wanted, RECORDS_PER_QUERY))
        if last is None:
            return
        wanted -= RECORDS_PER_QUERY
        yield lines


def _batch(results: QuerySet[Result], last: Result | None, size: int) -> tuple[str, Result | None]:
    if last:
        results = results.filter(ended_at__lte=last.ended_at).exclude(ended_at=last.ended_at, pk__gte=last.pk)
    batch = list(results.select_related("duel__host", "duel__guest").order_by("-ended_at", "-pk")[:size])
    records = (record_json(each.duel) for each in batch)
    return "".join(json.dumps(record) + "\n" for record in records if record), batch[-1] if batch else None
