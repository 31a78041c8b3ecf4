"""For the daily duel's parts of other apps' pages."""

from typing import Any

from django import template
from django.utils.timezone import localdate

from accounts.models import User
from lobby.daily.dates import LATEST_ZONE
from lobby.daily.presenters import today_for
from lobby.daily.selectors import best_place_of, spread_of, streak_of

register = template.Library()
register.simple_tag(today_for)


@register.simple_tag
def daily_record_of(player: User, viewer: object) -> dict[str, Any]:
    """Another player's date is not known, so their streak is shown until it has ended in every time zone."""
    today = localdate() if player == viewer else localdate(timezone=LATEST_ZONE)
    best = best_place_of(player)
    return {"best": best, "among": best and sum(spread_of(best[1]).values()), "streak": streak_of(player, today)}
