"""The read-only JSON API. docs/programming/api.md describes it."""

import json
from collections.abc import Iterator

from django import forms
from django.http import HttpRequest, JsonResponse
from django.http.response import HttpResponseBase

from accounts.decorators import player_or_404
from config.db.paging import page_number
from config.server.background import background
from config.web import limits
from config.web.api import api_error, endpoint
from config.web.http import streamed
from duels.models import Duel, Outcome
from duels.ratings import leaderboard, statistics
from duels.selectors.duels import in_histories
from duels.selectors.viewing import record_json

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
        "place": leaderboard.place_of(found),
        "joined": found.date_joined.date(),
    }
    return JsonResponse(about | {field: getattr(tally, field) for field in TALLY_FIELDS})


@endpoint(limits.API_REQUESTS)
def leaderboard_page(request: HttpRequest) -> HttpResponseBase:
    page = leaderboard.page(page_number(request))
    players = [
        {"place": place, "name": badge.name, "strength": badge.strength, "rated_duels": count}
        for place, badge, count in leaderboard.with_places(page)
    ]
    return JsonResponse({"players": players, "next_page": page.number + 1 if page.has_next else None})


@endpoint(limits.API_STREAMS)
def duels(request: HttpRequest, name: str) -> HttpResponseBase:
    results = player_or_404(name).results.filter(in_histories()).exclude(outcome=Outcome.VOID)
    options = StreamOptions(request.GET)
    if not options.is_valid():
        return api_error(400, f"'max' is a number from 1 to {MAX_RECORDS}, and 'before' is the id of a duel.")
    if before := options.cleaned_data["before"]:
        last = results.filter(duel=before).first()
        if last is None:
            return api_error(400, "'before' is not one of this player's finished duels.")
        results = results.filter(ended_at__lte=last.ended_at).exclude(ended_at=last.ended_at, pk__gte=last.pk)
    latest = results.order_by("-ended_at", "-pk").values_list("duel", flat=True)
    duel_ids = list(latest[: options.cleaned_data["max"] or MAX_RECORDS])
    return streamed(
        background.stream(limits.network_of(request.META["REMOTE_ADDR"]), _records, duel_ids), "application/x-ndjson"
    )


def _records(duel_ids: list[str]) -> Iterator[str]:
    for start in range(0, len(duel_ids), RECORDS_PER_QUERY):
        batch = duel_ids[start : start + RECORDS_PER_QUERY]
        found = Duel.objects.select_related("host", "guest").in_bulk(batch)
        yield from (json.dumps(record) + "\n" for pk in batch if pk in found and (record := record_json(found[pk])))
