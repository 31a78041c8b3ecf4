from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.decorators import viewer_of
from accounts.players import following
from accounts.players.badges import Badge
from config.db.paging import page_number
from duels.ratings import leaderboard, ledger


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    player = viewer_of(request)
    only_ids = {player.pk, *following.followed_by(player)} if player and "followed" in request.GET else None
    number = page_number(request)
    shown = leaderboard.page_among(only_ids, number) if only_ids else leaderboard.page(number)
    newcomers = leaderboard.provisional().filter(pk__in=only_ids) if only_ids else leaderboard.provisional()
    context = {
        "is_narrowed": bool(only_ids),
        "page": shown,
        "rows": leaderboard.with_places(shown),
        "newcomers": [Badge.of(rating.player) for rating in newcomers[:20]],
        "me": player and Badge.of(player),
        "my_place": player and leaderboard.place_of(player),
        "missing": player and player.rating.provisional and ledger.missing_for_a_place(player.pk),
    }
    return render(request, "duels/leaderboard.html", context)
