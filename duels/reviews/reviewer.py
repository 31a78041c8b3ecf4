"""Shares the reviews among the server's processes. Each takes the duels that it has ended, and any overdue ones."""

from collections import deque
from datetime import datetime, timedelta
from functools import partial

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from config.db.transactions import retried_transaction
from config.live.presence import presence
from config.server.background import background
from duels.models import Duel, Result
from duels.reviews import cards

OVERDUE_AFTER = timedelta(seconds=10)
CLAIMED_FOR = timedelta(seconds=30)  # After this, the process that claimed a result is assumed to have died.


class Reviewer:
    def __init__(self) -> None:
        self._ended_here: deque[str] = deque(maxlen=200)

    def remember_ended(self, duel: Duel) -> None:
        transaction.on_commit(partial(self._ended_here.append, duel.pk))

    def review_share(self) -> bool:
        """The job that reviews this process's share of the results. Returns whether more may be waiting."""
        now = timezone.now()
        is_shared = bool(presence.other_processes())
        due = self.claim(now) if is_shared else cards.next_batch(now)
        if due:
            background.call(cards.review_results, due)
        return len(due) == cards.BATCH or (is_shared and len(self._ended_here) >= cards.BATCH // 2)

    def claim(self, now: datetime) -> list[int]:
        own = [self._ended_here.popleft() for _ in range(min(len(self._ended_here), cards.BATCH // 2))]
        overdue = cards.ready_for_review(now).filter(ended_at__lt=now - OVERDUE_AFTER)
        return _claim(own, now) if own or overdue.exists() else []


@retried_transaction
def _claim(own_duel_ids: list[str], now: datetime) -> list[int]:
    share = cards.ready_for_review(now).filter(Q(duel__in=own_duel_ids) | Q(ended_at__lt=now - OVERDUE_AFTER))
    claimed = list(share.select_for_update(no_key=True, skip_locked=True).values_list("pk", flat=True)[: cards.BATCH])
    Result.objects.filter(pk__in=claimed).update(review_put_off_until=now + CLAIMED_FOR)
    return claimed


reviewer = Reviewer()
