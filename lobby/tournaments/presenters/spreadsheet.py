"""The standings as CSV, with the separators that a spreadsheet in the reader's region expects."""

import csv
import io
import re
from contextlib import suppress
from functools import cache

from babel import Locale, UnknownLocaleError
from babel.numbers import get_decimal_symbol
from django.conf import settings
from django.utils.translation import gettext as _
from django.utils.translation.trans_real import parse_accept_lang_header

from accounts.names import fold
from lobby.tournaments.rules.standings import Mark, Score
from lobby.tournaments.selectors.state import TournamentState

_BEGINS_A_FORMULA = ("=", "+", "-", "@")
_PARTS_OF_NUMBERS_AND_TIMES = {"e", "a", "p", "am", "pm", "t"}  # as in 1e5, 5pm and 2020-01-01T10
_TRUE_AND_FALSE = {
    "en": {"true", "false"},
    "es": {"verdadero", "falso"},
    "de": {"wahr", "falsch"},
    "fr": {"vrai", "faux"},
    "it": {"vero", "falso"},
    "nl": {"waar", "onwaar"},
    "pt": {"verdadeiro", "falso"},
}


def locale_of_browser(accept_language: str) -> Locale | None:
    """The browser's first language, with a region if the header names one for that language."""
    tags = [tag.split("-") for tag, _weight in parse_accept_lang_header(accept_language)]
    if not tags:
        return None
    language = tags[0][0]
    regions = [part for tag in tags if tag[0] == language for part in tag[1:] if re.fullmatch(r"[a-z]{2}|\d{3}", part)]
    # Babel does not know every language in every region. "und" then stands for the region's usual language.
    for name in [*(f"{each}_{region}" for region in regions[:1] for each in (language, "und")), language]:
        with suppress(ValueError, UnknownLocaleError):
            locale = Locale.parse(name)
            if name == language or (locale.territory or "").lower() == regions[0]:
                return locale
    return None


def standings_csv(state: TournamentState, locale: Locale) -> bytes:
    """The headings are in the current language, and the separators are the locale's."""
    text, point = io.StringIO(), "," if get_decimal_symbol(locale) == "," else "."
    writer = csv.writer(text, delimiter=";" if point == "," else ",")
    rounds = [_("Round %(number)s") % {"number": number} for number in range(1, len(state.rounds) + 1)]
    writer.writerow([_("Place"), _("Name"), _("Points"), _("Margin"), *rounds, _("Points lost per card")])
    for each in state.standings:
        name = str(state.entrants[each.player_id].player)
        name = f"'{name}" if _would_be_converted(name, locale) else name
        figures = [each.points, each.margin, *map(_points, each.scores), each.lost_per_card]
        cells = ["" if figure is None else f"{figure:g}".replace(".", point) for figure in figures]
        writer.writerow([each.place, name, *cells])
    return text.getvalue().encode("utf-8-sig")  # Without a byte order mark, Excel does not read it as UTF-8.


def _points(score: Score) -> float | None:
    return None if score.mark in (Mark.MISSED, Mark.PLAYING) else score.half_points / 2


def _would_be_converted(name: str, locale: Locale) -> bool:
    """Whether a spreadsheet could take the name for a formula, a truth value, a number, a date or a time."""
    languages, folded = {locale.language, *dict(settings.LANGUAGES)}, fold(name)
    if name.startswith(_BEGINS_A_FORMULA) or any(folded in _TRUE_AND_FALSE.get(each, ()) for each in languages):
        return True
    harmless = set(re.findall(r"[^\W\d]+", folded)).difference(*map(_months_in, languages))
    if name[:1].isdigit():
        harmless -= _PARTS_OF_NUMBERS_AND_TIMES
    return any(map(str.isdigit, name)) and not harmless


@cache
def _months_in(language: str) -> frozenset[str]:
    """Each month's name, and each of its prefixes of three letters or more."""
    names = [fold(name) for name in Locale.parse(language).months["stand-alone"]["wide"].values()]
    return frozenset(name[:length] for name in names for length in range(3, len(name) + 1))
