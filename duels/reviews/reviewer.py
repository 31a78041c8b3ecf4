"""Which results a process reviews: those of the duels that it has ended, and any that have been left waiting.

So the work follows the players, and a backlog is shared by all.
"""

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
from duels.reviews import cards as reviews

ANYBODYS_AFTER = timedelta(seconds=10)
CLAIMED_FOR = timedelta(seconds=30)  # after this, whoever claimed it is taken to have died
_MOST_REMEMBERED = 200


class Reviewer:
    def __init__(self) -> None:
        self._ended_here: deque[str] = deque(maxlen=_MOST_REMEMBERED)

    def note_the_end(self, duel: Duel) -> None:
        transaction.on_commit(partial(self._ended_here.append, duel.pk))

    def review_share(self) -> bool:
        """A job. Returns whether more may be waiting."""
        now = timezone.now()
        is_shared = bool(presence.other_processes())
        due = self.claim(now) if is_shared else reviews.waiting(now)
        if due:
            background.call(reviews.review_results, due)
        return len(due) == reviews.BATCH or (is_shared and len(self._ended_here) >= reviews.BATCH // 2)

    def claim(self, now: datetime) -> list[int]:
        own = [self._ended_here.popleft() for _ in range(min(len(self._ended_here), reviews.BATCH // 2))]
        left_waiting = reviews.not_put_off(now).filter(ended_at__lt=now - ANYBODYS_AFTER)
        return _claim(own, now) if own or left_waiting.exists() else []


@retried_transaction
def _claim(own_duel_ids: list[str], now: datetime) -> list[int]:
    share = reviews.not_put_off(now).filter(Q(duel__in=own_duel_ids) | Q(ended_at__lt=now - ANYBODYS_AFTER))
    claimed = list(share.select_for_update(no_key=True, skip_locked=True).values_list("pk", flat=True)[: reviews.BATCH])
    Result.objects.filter(pk__in=claimed).update(review_put_off_until=now + CLAIMED_FOR)
    return claimed


reviewer = Reviewer()
