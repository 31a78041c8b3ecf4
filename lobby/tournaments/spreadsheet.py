"""The standings as CSV, with the separators that a spreadsheet in the current language expects."""

import csv
import io

from django.utils.formats import get_format, number_format
from django.utils.translation import gettext as _

from lobby.tournaments.sheet import Sheet
from lobby.tournaments.standings import Mark, Score

_BEGINS_A_FORMULA = ("=", "+", "-", "@")


def standings_csv(sheet: Sheet) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";" if get_format("DECIMAL_SEPARATOR") == "," else ",")
    rounds = [_("Round %(number)s") % {"number": number} for number in range(1, len(sheet.rounds) + 1)]
    writer.writerow([_("Place"), _("Name"), _("Points"), _("Margin"), *rounds, _("Points lost per card")])
    for each in sheet.standings:
        name = str(sheet.entrants[each.player_id].player)
        name = f"'{name}" if name.startswith(_BEGINS_A_FORMULA) else name
        figures = [_number(each.points), each.margin, *map(_points, each.scores), _number(each.lost_per_card)]
        writer.writerow([each.place, name, *figures])
    return text.getvalue().encode("utf-8-sig")  # Without that mark, Excel takes it for its own code page.


def _points(score: Score) -> str:
    return "" if score.mark in (Mark.MISSED, Mark.PLAYING) else _number(score.half_points / 2)


def _number(value: float | None) -> str:
    return "" if value is None else number_format(f"{value:g}")
