"""Prepares the daily duel's panel, charts, calendar and text for sharing."""

from bisect import bisect
from calendar import Calendar
from datetime import date
from typing import Any, NamedTuple

from django.http import HttpRequest
from django.urls import reverse
from django.utils.formats import get_format, number_format
from django.utils.timezone import localdate
from django.utils.translation import gettext as _

from accounts.decorators import viewer_of
from accounts.models import User
from config.live.fragments import in_milliseconds
from config.web.addresses import Link
from duels.rules.card import ROUNDS
from lobby.daily import dates
from lobby.daily.history import History
from lobby.daily.models import Day, Entry, State
from lobby.daily.selectors import Histogram, Rank, entry_of, histogram_of, rank_of

POINTS_TO_A_BAR = 10
FEWEST_BARS = 10
_GRADE_LIMITS = [50, 300, 800]  # in hundredths of a point lost
_SQUARES = "🟩🟨🟧🟥⬛"  # by grade; the last is for a round that was not played


class Bar(NamedTuple):
    """An SVG rectangle in a box of 100 by 100. The numbers are strings, so that templates do not localise them."""

    x: str
    y: str
    width: str
    height: str
    is_marked: bool


def today_for(request: HttpRequest) -> dict[str, Any]:
    player, today = viewer_of(request), localdate()
    entry, histogram = entry_of(player, today), histogram_of(today)
    return panel_of(History.of(player), today, entry, histogram, rank_of(entry, histogram))


def panel_of(
    history: History, today: date, entry: Entry | None, histogram: Histogram, rank: Rank | None
) -> dict[str, Any]:
    """The context for today's duel: its panel in daily/today.html, and its line in the lobby.

    An earlier date that is still open gets a button only if a streak depends on it, so that most days have just one.
    """
    streak, missed = history.streak, [day for day in history.playable if day != today]
    needed = [day for day in missed if streak and streak[-1] < day]
    return {
        "date": today,
        "entry": entry,
        "cards": histogram.total(),
        "rank": rank,
        "streak": len(streak),
        "ends_ms": in_milliseconds(dates.next_midnight()),
        "unfinished": [(day, duel_id) for day, duel_id in history.unfinished if day != today],
        "needed_for_streak": [(day, dates.closes_at(day)) for day in needed],
        "also_open": [day for day in missed if day not in needed],
    }


def grades_of(entry: Entry) -> list[int]:
    played = [bisect(_GRADE_LIMITS, lost) for lost in entry.lost_by_round]
    return played + [len(_SQUARES) - 1] * (ROUNDS - len(played))


def share_text(request: HttpRequest, entry: Entry, rank: Rank) -> str:
    """The result as text to share. To give no dice away it names no face or box, and so avoids the word "Yatzy"."""
    figures = {"total": entry.total, "place": rank.place, "cards": rank.cards}
    lines = [
        _("Duelo · Daily duel %(date)s") % {"date": entry.day_id.isoformat()},
        _("Total: %(total)d · Place: %(place)d of %(cards)d") % figures,
        _("Points lost: %(lost)s") % {"lost": number_format(f"{entry.points_lost:.2f}")},
        "".join(_SQUARES[grade] for grade in grades_of(entry)),
        Link.to(request, reverse("daily_date", args=[entry.day_id.isoformat()])).shared,
    ]
    return "\n".join(lines)


def histogram_chart(histogram: Histogram, own_total: int | None) -> dict[str, Any] | None:
    if not histogram:
        return None
    lowest, highest = min(histogram) // POINTS_TO_A_BAR, max(histogram) // POINTS_TO_A_BAR
    count = max(FEWEST_BARS, highest - lowest + 1)
    count += count % 2  # so that the middle mark falls between two bars
    first = max(0, lowest - (count - (highest - lowest + 1)) // 2)
    cards = [0] * count
    for total, number in histogram.items():
        cards[total // POINTS_TO_A_BAR - first] += number
    own = None if own_total is None else own_total // POINTS_TO_A_BAR - first
    marks = [(first + bars) * POINTS_TO_A_BAR for bars in (0, count // 2, count)]
    return {"bars": _bars(cards, own), "most": max(cards), "marks": marks}


def costliest_round(day: Day) -> dict[str, Any] | None:
    """The round in which players lost most. Only full cards count, since giving up would outweigh every mistake."""
    if not (most := max(day.lost_by_round)):
        return None
    index = day.lost_by_round.index(most)
    chart = {"bars": _bars(day.lost_by_round, index), "rounds": range(1, ROUNDS + 1)}
    return {"round": index + 1, "average": most / day.full_cards / 100, **chart}


def _bars(values: list[int], marked: int | None) -> list[Bar]:
    step, most = 100 / len(values), max(values)
    heights = {index: max(2, 100 * value / most) for index, value in enumerate(values) if value}
    return [
        Bar(f"{(index + 0.1) * step:.2f}", f"{100 - height:.2f}", f"{0.8 * step:.2f}", f"{height:.2f}", index == marked)
        for index, height in heights.items()
    ]


def calendar_of(player: User, month: date, latest_begun: date) -> dict[str, Any]:
    first = month.replace(day=1)
    weeks = Calendar((int(get_format("FIRST_DAY_OF_WEEK")) - 1) % 7).monthdatescalendar(first.year, first.month)
    played = Entry.objects.filter(player=player, day__gte=weeks[0][0], day__lte=weeks[-1][-1]).exclude(state=State.VOID)
    entries = {entry.day_id: entry for entry in played}
    before, after = first - dates.ONE_DAY, (first + 31 * dates.ONE_DAY).replace(day=1)

    def square(day: date) -> dict[str, Any]:
        return {"date": day, "entry": entries.get(day), "has_begun": day <= latest_begun}

    return {
        "month": first,
        "weekdays": weeks[0],
        "weeks": [[square(day) if day.month == first.month else None for day in week] for week in weeks],
        "before": before if before >= dates.FIRST_DATE else None,
        "after": after if after <= latest_begun else None,
    }
