"""Puts finished cards into their date's ranking, and takes them out again."""

from collections.abc import Iterable
from datetime import date

from django.db.models import F, QuerySet

from accounts.models import User
from config.db.transactions import retried_transaction
from duels.models import Duel
from duels.reviews.cards import review_of_card
from duels.rules.card import ROUNDS
from duels.selectors.damage import passing_over_damage
from duels.selectors.duels import with_players
from duels.solver.review import Review
from lobby.daily.models import Bin, Day, Entry, State

BATCH = 20


def backlog() -> QuerySet[Entry]:
    return Entry.objects.filter(is_stale=True)


def look_again_at_duel(duel: Duel) -> None:
    Entry.objects.filter(duel=duel.pk).update(is_stale=True)


def look_again_at_player(player: User) -> None:
    Entry.objects.filter(player=player).update(is_stale=True)


def rank_backlog(day: date | None = None) -> None:
    """A job, and also the first thing that a reader of a ranking does, so that a card has its place at once."""
    # Without an order, PostgreSQL may read the whole table in hope of an early hit. `exists()` would drop the order.
    if backlog().order_by("day").values_list("pk").first():
        stale = backlog().filter(day=day) if day else backlog()
        settle(stale.order_by("?")[:BATCH])  # at random, so that processes share the work and no damaged duel blocks it


def settle(entries: Iterable[Entry]) -> None:
    for entry in entries:
        with passing_over_damage(entry.duel_id):
            needs_review = entry.is_finished and not entry.lost_by_round
            _settle(entry, figures_of(_review(entry.duel_id)) if needs_review else {})


def figures_of(card: Review) -> dict[str, object]:
    """What an entry keeps of its review."""
    by_round = [0.0] * min(ROUNDS, card.decisions[-1].round)
    for decision in card.decisions:
        by_round[decision.round - 1] += decision.lost
    return {
        "total": card.total,
        "lost": round(card.lost * 100),
        "lost_by_round": [round(each * 100) for each in by_round],
    }


def belongs(entry: Entry) -> bool:
    """Like the leaderboard, a ranking has nobody who is shut out or deleted."""
    return entry.is_finished and entry.player.is_active and not entry.duel.annulled


def _review(duel_id: str) -> Review:
    duel = with_players().get(pk=duel_id)
    return review_of_card(duel, duel.player_ids[0])


@retried_transaction
def _settle(seen: Entry, figures: dict[str, object]) -> None:
    day = Day.objects.select_for_update(no_key=True).get(pk=seen.day_id)
    # Its player and duel are read after the lock, so whatever changes them later also makes it stale again.
    entry = backlog().select_for_update(no_key=True).filter(pk=seen.pk, state=seen.state).first()
    if entry is None:
        return
    vars(entry).update(figures, is_stale=False)
    if belongs(entry) != entry.is_ranked:
        entry.is_ranked = not entry.is_ranked
        _count(day, entry, 1 if entry.is_ranked else -1)
    entry.save()


def _count(day: Day, entry: Entry, step: int) -> None:
    if not day.bins.filter(total=entry.total).update(cards=F("cards") + step):
        Bin.objects.create(day=day, total=entry.total, cards=step)
    if entry.state == State.FULL:
        day.full_cards += step
        day.lost_by_round = [
            all_ + step * one for all_, one in zip(day.lost_by_round, entry.lost_by_round, strict=True)
        ]
        day.save(update_fields=["full_cards", "lost_by_round"])
