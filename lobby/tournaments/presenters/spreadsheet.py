"""Standings as CSV, with the separators that a spreadsheet in the reader's region expects."""

import csv
import io
import re
from collections.abc import Callable
from contextlib import suppress

from babel import Locale, UnknownLocaleError
from babel.numbers import get_decimal_symbol
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.utils.translation.trans_real import parse_accept_lang_header

from accounts.players.spreadsheets import as_text
from lobby.tournaments.rules.standings import Mark, Score
from lobby.tournaments.selectors.state import TournamentState

Row = list[str | float | None]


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


def csv_response(request: HttpRequest, title: str, rows: Callable[[], list[Row]]) -> HttpResponse:
    """A download named after `title`. `rows` is called in the file's language, and gives the headings first."""
    wanted = request.GET.get("language", "")
    if wanted in dict(settings.LANGUAGES):
        language, locale = wanted, None
    else:
        language, locale = request.LANGUAGE_CODE, locale_of_browser(request.headers.get("Accept-Language", ""))
    with translation.override(language):
        content = _csv_of(rows(), locale or Locale.parse(language, sep="-"))
    response = HttpResponse(content, content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = str(content_disposition_header(True, f"{slugify(title)}.csv"))
    return response


def _csv_of(rows: list[Row], locale: Locale) -> bytes:
    text, point = io.StringIO(), "," if get_decimal_symbol(locale) == "," else "."

    def written(cell: str | float | None) -> str:
        if isinstance(cell, str):
            return as_text(cell, locale)
        return "" if cell is None else f"{cell:g}".replace(".", point)

    writer = csv.writer(text, delimiter=";" if point == "," else ",")
    writer.writerow(rows[0])
    writer.writerows(map(written, row) for row in rows[1:])
    return text.getvalue().encode("utf-8-sig")  # Without a byte order mark, Excel does not read it as UTF-8.


def standings_rows(state: TournamentState) -> list[Row]:
    rounds = [_("Round %(number)s") % {"number": number} for number in range(1, len(state.rounds) + 1)]
    rows: list[Row] = [[_("Place"), _("Name"), _("Points"), _("Margin"), *rounds, _("Points lost per card")]]
    for each in state.standings:
        name = str(state.entrants[each.player_id].player)
        rows.append([each.place, name, each.points, each.margin, *map(_points, each.scores), each.lost_per_card])
    return rows


def _points(score: Score) -> float | None:
    return None if score.mark in (Mark.MISSED, Mark.PLAYING) else score.half_points / 2
