"""Puts finished cards into their date's ranking, and takes them out again.

Ranking a card needs the solver, which is slow. So other code only marks an entry as stale, and a job updates it.
"""

from collections.abc import Iterable
from datetime import date

from django.db.models import F, QuerySet

from accounts.models import User
from config.db.transactions import retried_transaction
from duels.models import Duel
from duels.reviews.cards import review_of_card
from duels.rules.card import ROUNDS
from duels.selectors.duels import skip_if_damaged, with_players
from lobby.daily.models import Bin, Day, Entry, State

BATCH = 20


def backlog() -> QuerySet[Entry]:
    return Entry.objects.filter(is_stale=True)


def mark_duel_stale(duel: Duel, **signal: object) -> None:
    Entry.objects.filter(duel=duel.pk).update(is_stale=True)


def mark_player_stale(player: User, **signal: object) -> None:
    Entry.objects.filter(player=player).update(is_stale=True)


def rank_backlog(day: date | None = None) -> None:
    """Update a batch of stale entries. Besides the job, every read of a ranking calls it, so new cards show at once."""
    # Without an order, PostgreSQL may read the whole table in hope of an early hit. `exists()` would drop the order.
    if backlog().order_by("day").values_list("pk").first():
        stale = backlog().filter(day=day) if day else backlog()
        # The random order spreads the work over processes, and keeps a damaged duel from holding up the rest.
        update_entries(stale.order_by("?")[:BATCH])


def update_entries(entries: Iterable[Entry]) -> None:
    for entry in entries:
        with skip_if_damaged(entry.duel_id):
            needs_review = entry.is_finished and not entry.lost_by_round
            _update_entry(entry, _review_figures(entry.duel_id) if needs_review else {})


def _review_figures(duel_id: str) -> dict[str, object]:
    """Review the player's card with the solver, and return the values for the entry's fields."""
    duel = with_players().get(pk=duel_id)
    card = review_of_card(duel, duel.player_ids[0])
    by_round = [0.0] * min(ROUNDS, card.decisions[-1].round)
    for decision in card.decisions:
        by_round[decision.round - 1] += decision.lost
    return {
        "total": card.total,
        "lost": round(card.lost * 100),
        "lost_by_round": [round(each * 100) for each in by_round],
    }


def should_be_ranked(entry: Entry) -> bool:
    """Like the leaderboard, a ranking leaves out suspended, banned and deleted players."""
    return entry.is_finished and entry.player.is_active and not entry.duel.annulled


@retried_transaction
def _update_entry(seen: Entry, figures: dict[str, object]) -> None:
    day = Day.objects.select_for_update(no_key=True).get(pk=seen.day_id)
    # The entry's player and duel are read after it is locked, so a later change to them marks it as stale again.
    entry = backlog().select_for_update(no_key=True).filter(pk=seen.pk, state=seen.state).first()
    if entry is None:
        return
    vars(entry).update(figures, is_stale=False)
    if should_be_ranked(entry) != entry.is_ranked:
        entry.is_ranked = not entry.is_ranked
        _update_day_counts(day, entry, 1 if entry.is_ranked else -1)
    entry.save()


def _update_day_counts(day: Day, entry: Entry, step: int) -> None:
    if not day.bins.filter(total=entry.total).update(cards=F("cards") + step):
        Bin.objects.create(day=day, total=entry.total, cards=step)
    if entry.state == State.FULL:
        day.full_cards += step
        day.lost_by_round = [
            so_far + step * lost for so_far, lost in zip(day.lost_by_round, entry.lost_by_round, strict=True)
        ]
        day.save(update_fields=["full_cards", "lost_by_round"])
