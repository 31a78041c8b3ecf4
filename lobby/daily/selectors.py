"""Places and pages of a ranking. Places come from the date's histogram, so no query reads the whole ranking."""

from collections import Counter
from collections.abc import Collection
from datetime import date
from typing import Any, NamedTuple

from django.db.models import Count, OuterRef, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce

from accounts.models import User
from accounts.players.badges import Badge
from config.db.paging import Page
from duels.models import Duel
from lobby.daily import ranking
from lobby.daily.kinds import PRACTICE
from lobby.daily.models import FINISHED, Bin, Day, Entry

PAGE_SIZE = 50
LATEST_CARDS = 10

Histogram = Counter[int]  # the number of a date's ranked cards, by total


class Row(NamedTuple):
    place: int
    player: Badge
    entry: Entry


class Rank(NamedTuple):
    place: int
    cards: int
    behind: int  # the cards with a lower total

    @property
    def percent_behind(self) -> int:
        return 100 * self.behind // max(1, self.cards - 1)


def entry_of(player: User | None, day: date) -> Entry | None:
    return up_to_date(Entry.objects.filter(player=player, day=day).first()) if player else None


def up_to_date(entry: Entry | None) -> Entry | None:
    """Update a stale entry right away, without waiting for its turn in the backlog."""
    if entry and entry.is_stale:
        ranking.update_entries([entry])
        entry.refresh_from_db()
    return entry


def date_of(duel: Duel) -> date | None:
    """The date whose dice a duel uses, if it is a daily card or a practice on those dice."""
    if duel.kind == PRACTICE.name:
        return Day.objects.filter(seed=duel.seed).values_list("pk", flat=True).first()
    return Entry.objects.filter(duel=duel).values_list("day", flat=True).first()


def histogram_of(day: date) -> Histogram:
    ranking.rank_backlog(day)
    return Counter(dict(Bin.objects.filter(day=day, cards__gt=0).values_list("total", "cards")))


def rank_of(entry: Entry | None, histogram: Histogram) -> Rank | None:
    if not (entry and entry.is_ranked):
        return None
    return Rank(_place(entry, histogram), histogram.total(), _cards_below(entry.total, histogram))


def hypothetical_rank(total: int, histogram: Histogram) -> Rank:
    """The rank that one more card with this total would get. Practice uses it."""
    return Rank(_cards_above(total, histogram) + 1, histogram.total() + 1, _cards_below(total, histogram))


def page_of(day: date, histogram: Histogram, number: int) -> tuple[Page[Entry], list[Row]]:
    entries = _ranked().filter(day=day).select_related("player__rating").order_by("-total", "lost", "pk")
    page = Page.by_counts(histogram, lambda total: entries.filter(total__lte=total), number, PAGE_SIZE)
    rows: list[Row] = []
    for position, entry in enumerate(page.items, page.offset + 1):
        if not rows:
            position = _place(entry, histogram) if page.offset else 1
        elif (entry.total, entry.lost) == (rows[-1].entry.total, rows[-1].entry.lost):
            position = rows[-1].place
        rows.append(Row(position, Badge.of(entry.player), entry))
    return page, rows


def rows_among(player_ids: Collection[int], day: date, number: int) -> tuple[Page[Entry], list[Row]]:
    """A page of the ranking with only these players. Each keeps their place in the whole ranking."""
    entries = _with_places(_ranked().filter(day=day, player__in=player_ids)).select_related("player__rating")
    # Ordered by total, SQLite would walk the date's whole ranking to find these few.
    page = Page.numbered(entries.order_by("place", "pk"), number, PAGE_SIZE)
    return page, [Row(vars(entry)["place"], Badge.of(entry.player), entry) for entry in page.items]


def ranked_totals(player_ids: Collection[int], day: date) -> list[tuple[int, int]]:
    """The id and the total of each of these players who is in the date's ranking, in its order."""
    ranking.rank_backlog(day)
    # Ordered by total, SQLite would walk the date's whole ranking to find these few.
    entries = _ranked().filter(day=day, player__in=player_ids)
    in_order = sorted(entries, key=lambda entry: (-entry.total, entry.lost, entry.pk))
    return [(entry.player_id, entry.total) for entry in in_order]


def best_place_of(player: User) -> tuple[int, date] | None:
    """The player's best place, and the latest date on which they had it."""
    ranking.update_entries(ranking.backlog().filter(player=player)[: ranking.BATCH])
    return _with_places(_ranked().filter(player=player)).order_by("place", "-day").values_list("place", "day").first()


def latest_cards_of(player: User) -> QuerySet[Entry]:
    reviewed = Entry.objects.filter(player=player, state__in=FINISHED).exclude(lost_by_round=[])
    return reviewed.select_related("duel").order_by("-day")[:LATEST_CARDS]


def _ranked() -> QuerySet[Entry]:
    return Entry.objects.filter(is_ranked=True)


def _cards_above(total: int, histogram: Histogram) -> int:
    return sum(cards for each, cards in histogram.items() if each > total)


def _cards_below(total: int, histogram: Histogram) -> int:
    return sum(cards for each, cards in histogram.items() if each < total)


def _place(entry: Entry, histogram: Histogram) -> int:
    ahead = _cards_above(entry.total, histogram)
    return ahead + _ranked().filter(day=entry.day_id, total=entry.total, lost__lt=entry.lost).count() + 1


def _with_places(entries: QuerySet[Entry]) -> QuerySet[Any]:
    """Annotate each entry with its `place`. This is `_place` in SQL."""
    higher = Bin.objects.filter(day=OuterRef("day"), total__gt=OuterRef("total")).values("day").annotate(n=Sum("cards"))
    tied_but_better = _ranked().filter(day=OuterRef("day"), total=OuterRef("total"), lost__lt=OuterRef("lost"))
    better = tied_but_better.values("day").annotate(n=Count("*"))
    return entries.annotate(
        place=Coalesce(Subquery(higher.values("n")), 0) + Coalesce(Subquery(better.values("n")), 0) + 1
    )
