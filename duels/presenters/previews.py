"""The previews that chat apps show for a link. Whoever requests one, it shows only what a stranger may see."""

import re
import zlib
from collections import Counter
from typing import NamedTuple

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils import translation
from django.utils.functional import Promise
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.players.badges import Badge
from duels.models import Duel, Status, Tally
from duels.selectors.viewing import DuelView, SeatView, view_of

_CHAT_USER_AGENTS = re.compile("TelegramBot|Twitterbot|facebookexternalhit|Slackbot|Discordbot|^WhatsApp/")
_PLAYERS_COUNTED = 200


class Portrait(NamedTuple):
    player: Badge | None
    name: str
    figure: str = ""
    is_winner: bool = False


class Preview(NamedTuple):
    title: str
    description: str
    portraits: tuple[Portrait, ...]
    path: str  # of its picture
    language: str

    @property
    def picture(self) -> str:
        """The picture's URL. Chat apps cache pictures by URL, so it contains a checksum of what the picture shows."""
        return f"{self.path}?{urlencode({'language': self.language, 'v': str(zlib.crc32(repr(self).encode()))})}"


def language_for(request: HttpRequest, owner: User | None) -> str:
    """The language of whoever shared the link, as far as it can be told. `owner` is the player whose page it is.

    A link from the site's share button has a `language` parameter. Without that, Accept-Language helps if the
    sharer's own phone fetches the preview. A chat's server sends no such header, or always American English.
    """
    if (named := request.GET.get("language", "")) in dict(settings.LANGUAGES):
        return named
    if not request.headers.get("Accept-Language", "en-US").startswith("en-US"):
        return request.LANGUAGE_CODE
    if owner and (language := language_of(owner)):
        return language
    # A person's browser shows no preview, so the query is skipped for it.
    return _usual_language() if is_for_a_chat(request) else request.LANGUAGE_CODE


def language_of(player: User | None) -> str:
    """The player's language, or an empty string if it is unknown, as it is for a bot."""
    language = (player.language or player.browser_language) if player else ""
    return language if language in dict(settings.LANGUAGES) else ""


def _usual_language() -> str:
    newest = User.objects.only("language", "browser_language").order_by("-pk")[:_PLAYERS_COUNTED]
    counts = Counter(filter(None, map(language_of, newest)))
    return counts.most_common(1)[0][0] if counts else settings.LANGUAGE_CODE


def is_for_a_chat(request: HttpRequest) -> bool:
    return bool(_CHAT_USER_AGENTS.search(request.headers.get("User-Agent", "")))


def of_site(language: str, title: "str | Promise" = "", description: "str | Promise" = "") -> Preview:
    """The site's picture, with a page's own words if it has any. Pass lazy texts, so that they get this language."""
    with translation.override(language):
        title = str(title) or f"{_('The same dice.')} {_('The better card wins.')}"
        description = str(description) or _("Yatzy for two, with the same dice")
        return Preview(title, description, (), reverse("site_preview"), language)


def of_duel(duel: Duel, language: str) -> Preview:
    view = view_of(duel, None)
    with translation.override(language):
        seats = [view.own] if view.kind.is_solo else [view.own, view.other]
        portraits = tuple(_portrait(view, seat) for seat in seats) if view.own.player else ()
        terms = [_("Rated") if view.terms.rated else _("Casual"), view.terms.clock_label]
        labels = [view.kind.label] if view.kind.label else terms
        description = " · ".join(map(str, [_("Yatzy for two, with the same dice"), *labels]))
        return Preview(_title(view), description, portraits, reverse("duel_preview", args=[view.id]), language)


def _title(view: DuelView) -> str:
    host, guest = view.own, view.other
    if view.status == Status.WAITING and host.player:
        return _("%(name)s challenges you to a Yatzy duel") % {"name": host.player.name}
    if view.status == Status.VOID or view.annulled:
        return _("Annulled duel") if view.annulled else _("Void duel")
    if not (host.player and guest.player) or view.status == Status.GONE:
        return _("That table is gone.")
    if view.kind.is_solo:
        return f"{view.kind.label}: {host.player.name} {host.result.total if host.result else ''}".strip()
    if not (host.result and guest.result):
        return _("%(one)s against %(other)s, live") % {"one": host.player.name, "other": guest.player.name}
    sides = [(host.result.total, host.player.name), (guest.result.total, guest.player.name)]
    (most, winner), (least, loser) = sorted(sides, key=lambda side: -side[0])
    if most == least:
        words = _("%(winner)s and %(loser)s drew, with %(most)d points each")
    else:
        words = _("%(winner)s beat %(loser)s, %(most)d points to %(least)d")
    return words % {"winner": winner, "loser": loser, "most": most, "least": least}


def _portrait(view: DuelView, seat: SeatView) -> Portrait:
    if seat.player is None:
        return Portrait(None, _("Empty seat"))
    if seat.result and view.status == Status.FINISHED and not view.annulled:
        is_winner = seat.result.outcome == "win" and not view.kind.is_solo
        return Portrait(seat.player, seat.player.name, str(seat.result.total), is_winner)
    return Portrait(seat.player, seat.player.name)


def of_player(player: User, tally: Tally, language: str) -> Preview:
    badge = Badge.of(player)
    with translation.override(language):
        label = _("Provisional strength") if badge.provisional else _("Strength")
        strength = "" if player.is_bot else str(badge.strength)
        figures = [f"{label} {strength}"] if strength else []
        figures.append(translation.ngettext("%(count)d duel", "%(count)d duels", tally.duels) % {"count": tally.duels})
        if tally.duels:
            figures.append(_("best card: %(points)d points") % {"points": tally.best})
        title = _("%(name)s plays Yatzy on Duelo") % {"name": badge.name}
    path = reverse("player_preview", args=[player.username])
    return Preview(title, " · ".join(figures), (Portrait(badge, badge.name, strength),), path, language)
