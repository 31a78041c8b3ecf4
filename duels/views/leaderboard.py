"""The three rankings. Each is a podium and a table, for everybody or for those whom the viewer follows."""

from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.decorators import viewer_of
from accounts.models import User
from accounts.players import following
from accounts.players.badges import Badge
from config.db.paging import Page, page_number
from duels.ratings import leaderboard, ledger, rankings

MOST_NEWCOMERS = 20


class Row(NamedTuple):
    place: int
    player: Badge
    figure: float
    duels: int = 0


@require_safe
def by_strength(request: HttpRequest) -> HttpResponse:
    player, only_ids, number = viewer_of(request), _narrowed_to(request), page_number(request)
    shown = leaderboard.page_among(only_ids, number) if only_ids else leaderboard.page(number)
    rows = [Row(place, badge, badge.strength, duels) for place, badge, duels in leaderboard.with_places(shown)]
    newcomers = leaderboard.provisional().filter(pk__in=only_ids) if only_ids else leaderboard.provisional()
    context = {
        "newcomers": [Badge.of(rating.player) for rating in newcomers[:MOST_NEWCOMERS]],
        "my_place": player and leaderboard.place_of(player),
        "missing": player and player.rating.provisional and ledger.missing_for_a_place(player.pk),
    }
    return render(request, "duels/rankings/strength.html", context | _listing(shown, rows, bool(only_ids)))


@require_safe
def by_wins(request: HttpRequest) -> HttpResponse:
    player = viewer_of(request)
    context = {
        "month": rankings.this_month(),
        "most": rankings.WINS_PER_OPPONENT,
        "my_wins": player and rankings.wins_this_month(player.pk),
    }
    return render(request, "duels/rankings/wins.html", context | _ranking(request, rankings.by_wins()))


@require_safe
def by_accuracy(request: HttpRequest) -> HttpResponse:
    context: dict[str, Any] = {"fewest": rankings.FEWEST_CARDS, "latest": rankings.LATEST_CARDS}
    if player := viewer_of(request):
        mine = rankings.accuracy_of(player.pk)
        context |= {"my_loss": mine.lost, "cards_missing": rankings.FEWEST_CARDS - mine.cards}
    return render(request, "duels/rankings/accuracy.html", context | _ranking(request, rankings.by_accuracy()))


def _narrowed_to(request: HttpRequest) -> set[int] | None:
    player = viewer_of(request)
    return {player.pk, *following.followed_by(player)} if player and "followed" in request.GET else None


def _ranking(request: HttpRequest, placings: list[rankings.Placing]) -> dict[str, Any]:
    only_ids = _narrowed_to(request)
    listed = [each for each in placings if not only_ids or each.player_id in only_ids]
    shown = Page.of(listed, request, leaderboard.PAGE_SIZE)
    players = User.objects.select_related("rating").in_bulk([each.player_id for each in shown.items])
    rows = [Row(place, Badge.of(players[pk]), figure) for place, pk, figure in shown.items]
    my_place = next((each.place for each in placings if each.player_id == request.user.pk), None)
    return {"my_place": my_place} | _listing(shown, rows, bool(only_ids))


def _listing(page: Page[Any], rows: list[Row], is_narrowed: bool) -> dict[str, Any]:
    steps = 0 if is_narrowed or page.number > 1 else 3
    return {"page": page, "is_narrowed": is_narrowed, "podium": rows[:steps], "rows": rows[steps:]}
