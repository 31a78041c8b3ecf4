"""Tags that fetch the data for the daily duel's parts of other apps' pages."""

from typing import Any

from django import template

from accounts.models import User
from lobby.daily.history import History
from lobby.daily.presenters import today_for
from lobby.daily.selectors import best_place_of, histogram_of, latest_cards_of

register = template.Library()
register.simple_tag(today_for)
register.simple_tag(latest_cards_of, name="latest_daily_cards_of")


@register.simple_tag
def daily_record_of(player: User) -> dict[str, Any]:
    """A player's best place and streak, for their profile. A deactivated player shows neither."""
    if not player.is_active:
        return {}
    best, streak = best_place_of(player), len(History.of(player).streak)
    return {"best": best, "among": best and histogram_of(best[1]).total(), "streak": streak}
