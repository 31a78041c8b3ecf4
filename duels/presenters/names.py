"""Keeps the names that were typed on a shared device out of the cache of fragments, which outlives their duel."""

from collections.abc import Callable

from django.utils.safestring import SafeString

from accounts.players.badges import Badge
from config.live.fragments import fragment, render_fragment


def fragment_naming(player: Badge | None) -> Callable[..., SafeString]:
    """What to call in place of `fragment`, for a fragment that is given this player."""
    return render_fragment if player and player.typed_name else fragment
