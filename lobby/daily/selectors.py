"""Places, and pages of a ranking. None reads more cards than it shows, but for those that tie in total."""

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

Spread = dict[int, int]  # the number of cards by total, the highest first


class Row(NamedTuple):
    place: int
    player: Badge
    entry: Entry


class DailyPlace(NamedTuple):
    place: int
    cards: int
    behind: int  # the cards with a lower total

    @property
    def percent_behind(self) -> int:
        return 100 * self.behind // max(1, self.cards - 1)


def own_entry(player: User | None, day: date) -> Entry | None:
    return current(Entry.objects.filter(player=player, day=day).first()) if player else None


def current(entry: Entry | None) -> Entry | None:
    """With its place settled, however long the backlog is."""
    if entry and entry.is_stale:
        ranking.settle([entry])
        entry.refresh_from_db()
    return entry


def date_of(duel: Duel) -> date | None:
    """Of a daily card, or of a practice on its dice."""
    if duel.kind == PRACTICE.name:
        return Day.objects.filter(seed=duel.seed).values_list("pk", flat=True).first()
    return Entry.objects.filter(duel=duel).values_list("day", flat=True).first()


def spread_of(day: date) -> Spread:
    ranking.rank_backlog(day)
    return dict(Bin.objects.filter(day=day, cards__gt=0).order_by("-total").values_list("total", "cards"))


def standing_of(entry: Entry | None, spread: Spread) -> DailyPlace | None:
    if not (entry and entry.is_ranked):
        return None
    return DailyPlace(_place(entry, spread), sum(spread.values()), _cards_below(entry.total, spread))


def would_stand(total: int, spread: Spread) -> DailyPlace:
    """One more card, by its total alone."""
    return DailyPlace(_cards_above(total, spread) + 1, sum(spread.values()) + 1, _cards_below(total, spread))


def page_of(day: date, spread: Spread, number: int) -> tuple[Page[Entry], list[Row]]:
    entries = _ranked().filter(day=day).select_related("player__rating").order_by("-total", "lost", "pk")
    page = Page.by_counts(spread, lambda total: entries.filter(total__lte=total), number, PAGE_SIZE)
    rows: list[Row] = []
    for position, entry in enumerate(page.items, page.offset + 1):
        if not rows:
            position = _place(entry, spread) if page.offset else 1
        elif (entry.total, entry.lost) == (rows[-1].entry.total, rows[-1].entry.lost):
            position = rows[-1].place
        rows.append(Row(position, Badge.of(entry.player), entry))
    return page, rows


def rows_among(player_ids: Collection[int], day: date, number: int) -> tuple[Page[Entry], list[Row]]:
    """With their places in the whole ranking."""
    entries = _with_places(_ranked().filter(day=day, player__in=player_ids)).select_related("player__rating")
    # Ordered by total, SQLite would walk the date's whole ranking to find these few.
    page = Page.numbered(entries.order_by("place", "pk"), number, PAGE_SIZE)
    return page, [Row(vars(entry)["place"], Badge.of(entry.player), entry) for entry in page.items]


def best_place_of(player: User) -> tuple[int, date] | None:
    """And the latest date on which they had it."""
    ranking.settle(ranking.backlog().filter(player=player)[: ranking.BATCH])
    return _with_places(_ranked().filter(player=player)).order_by("place", "-day").values_list("place", "day").first()


def latest_cards_of(player: User) -> QuerySet[Entry]:
    settled = Entry.objects.filter(player=player, state__in=FINISHED).exclude(lost_by_round=[])
    return settled.select_related("duel").order_by("-day")[:LATEST_CARDS]


def _ranked() -> QuerySet[Entry]:
    return Entry.objects.filter(is_ranked=True)


def _cards_above(total: int, spread: Spread) -> int:
    return sum(cards for each, cards in spread.items() if each > total)


def _cards_below(total: int, spread: Spread) -> int:
    return sum(cards for each, cards in spread.items() if each < total)


def _place(entry: Entry, spread: Spread) -> int:
    ahead = _cards_above(entry.total, spread)
    return ahead + _ranked().filter(day=entry.day_id, total=entry.total, lost__lt=entry.lost).count() + 1


def _with_places(entries: QuerySet[Entry]) -> QuerySet[Any]:
    higher = Bin.objects.filter(day=OuterRef("day"), total__gt=OuterRef("total")).values("day").annotate(n=Sum("cards"))
    level = _ranked().filter(day=OuterRef("day"), total=OuterRef("total"), lost__lt=OuterRef("lost"))
    neater = level.values("day").annotate(n=Count("*"))
    return entries.annotate(
        place=Coalesce(Subquery(higher.values("n")), 0) + Coalesce(Subquery(neater.values("n")), 0) + 1
    )
