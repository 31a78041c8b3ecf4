"""The outbox. A message that leaves the site is stored first, and tried until its server takes or refuses it.

Each attempt runs on a daemon thread, so that no move, request or shutdown waits for a server that hangs.
"""

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from datetime import timedelta
from functools import partial

from django import db
from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.models import Delivery, Device, Notice, User
from config.operations import copies

logger = logging.getLogger(__name__)

AT_ONCE = 4
AT_ONCE_TO_EACH_SERVER = 16
SECONDS_TO_WAIT = 1.5
LONGEST_ATTEMPT = timedelta(minutes=2)  # After this, the process that claimed a delivery is presumed dead.
FIRST_PAUSE, LONGEST_PAUSE = timedelta(seconds=15), timedelta(hours=1)
TRIED_FOR = timedelta(days=3)  # as long as a link lasts
KEPT_FOR = timedelta(days=7)

_Attempt = Future[Exception | None]  # Its result is the error, or None if the message was sent.


class Channel:
    """A way to deliver messages: mail or push. A subclass implements the three methods that raise here."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._overdue: set[_Attempt] = set()

    def is_wanted_for(self, notice: Notice) -> bool:
        raise NotImplementedError

    def prepare(self, delivery: Delivery) -> Callable[[], object]:
        """Returns a function that sends the delivery. It may block and raise, but not query."""
        raise NotImplementedError

    def classify_error(self, error: Exception) -> tuple[str, bool]:
        """Returns the cause for the log, and whether the refusal is final."""
        raise NotImplementedError

    def targets_of(self, player: User) -> list[dict[str, object]]:
        """The extra fields of each `Delivery` that one notice to this player needs."""
        return [{}]

    def pause_asked_by(self, error: Exception) -> timedelta:
        return timedelta()

    def backlog(self) -> QuerySet[Delivery]:
        return Delivery.objects.filter(channel=self.name, due_at__isnull=False)

    def send_later(self, **fields: object) -> None:
        Delivery.objects.create(channel=self.name, **fields)

    def send_now(self, **fields: object) -> None:
        """Sends at once and waits briefly, so that the page can say whether the message went out.

        While the server is known to hang, the message is only queued, because waiting requests would delay logins.
        """
        if self._overdue:
            self.send_later(**fields)
        else:
            claimed = {"attempts": 1, "due_at": timezone.now() + LONGEST_ATTEMPT}
            self._send_batch([Delivery.objects.create(channel=self.name, **fields, **claimed)])

    def send_due(self) -> None:
        """Sends what is due. It returns after a few seconds or the first failure, and the next call continues."""
        stop_at = time.monotonic() + 1
        while time.monotonic() < stop_at and self._has_any_due():
            claimed = [delivery for delivery in self._due()[:AT_ONCE] if _claim(delivery)]
            if not (claimed and self._send_batch(claimed)):
                return

    def _has_any_due(self) -> bool:
        """A cheaper query than `_due`, because it is made every second and nearly always finds nothing."""
        return Delivery.objects.filter(channel=self.name, due_at__lte=timezone.now()).exists()

    def _due(self) -> QuerySet[Delivery]:
        due = _without_inherited(self.backlog().filter(due_at__lte=timezone.now()))
        return due.select_related("notice__player", "notice__actor").order_by("due_at")

    def _send_batch(self, deliveries: list[Delivery]) -> bool:
        """Returns whether the server took them all in time. A late attempt records its outcome when it ends."""
        attempts = {_start(self.prepare(delivery)): delivery for delivery in deliveries}
        done, late = wait(attempts, SECONDS_TO_WAIT)
        for attempt in done:
            self._record_outcome(attempts[attempt], attempt.result())
        self._overdue.update(late)
        for attempt in late:
            attempt.add_done_callback(partial(self._record_late_outcome, attempts[attempt]))
        return not (late or any(attempt.result() for attempt in done))

    def _record_late_outcome(self, delivery: Delivery, attempt: _Attempt) -> None:
        self._overdue.discard(attempt)
        try:
            with closing(db.connection):
                self._record_outcome(delivery, attempt.result())
        except db.Error as error:
            logger.error("The outcome of %s was not saved, so it will be tried again: %s", delivery, error)

    def _record_outcome(self, delivery: Delivery, error: Exception | None) -> None:
        this, now = Delivery.objects.filter(pk=delivery.pk), timezone.now()
        if error is None:
            this.delete()
            return
        cause, is_final = self.classify_error(error)
        if is_final or now - delivery.made_at >= TRIED_FOR:
            this.update(due_at=None, body="")
            logger.error("A %s was not sent, and is given up: %s", self.name, cause)
        else:
            pause = min(LONGEST_PAUSE, FIRST_PAUSE * 2 ** min(delivery.attempts - 1, 10))
            pause = max(pause, min(TRIED_FOR, self.pause_asked_by(error)))
            this.update(due_at=now + pause)
            logger.error("A %s was not sent, and is tried again in %d s: %s", self.name, pause.total_seconds(), cause)


class ChannelOfManyServers(Channel):
    """A channel where each delivery's `address` names its server. One that hangs delays only its own messages."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._under_way: dict[_Attempt, Delivery] = {}

    def send_due(self) -> None:
        """Sends what is due for one second. A later call records the attempts that are still under way."""
        if not (self._under_way or self._has_any_due()):
            return
        stop_at = time.monotonic() + 1
        while (seconds_left := stop_at - time.monotonic()) > 0:
            for attempt in [attempt for attempt in self._under_way if attempt.done()]:
                self._record_outcome(self._under_way.pop(attempt), attempt.result())
            per_server = Counter(delivery.address for delivery in self._under_way.values())
            full = [server for server, count in per_server.items() if count >= AT_ONCE_TO_EACH_SERVER]
            if delivery := self._due().exclude(address__in=full).first():
                if _claim(delivery):
                    self._under_way[_start(self.prepare(delivery))] = delivery
            elif not (self._under_way and wait(self._under_way, seconds_left, FIRST_COMPLETED).done):
                return


def forget_old_deliveries() -> None:
    Delivery.objects.filter(made_at__lt=timezone.now() - KEPT_FOR).delete()


def _claim(delivery: Delivery) -> bool:
    untouched = Delivery.objects.filter(pk=delivery.pk, attempts=delivery.attempts)
    delivery.attempts += 1
    return bool(untouched.update(attempts=delivery.attempts, due_at=timezone.now() + LONGEST_ATTEMPT))


def _start(send: Callable[[], object]) -> _Attempt:
    attempt: _Attempt = Future()

    def run() -> None:
        try:
            send()
        except Exception as error:
            attempt.set_result(error)
        else:
            attempt.set_result(None)

    threading.Thread(target=run, name="outbox", daemon=True).start()
    return attempt


def _without_inherited(deliveries: QuerySet[Delivery]) -> QuerySet[Delivery]:
    """On a copy of a site, leaves out what is meant for the original's players, except mail that they ask for."""
    copied_at = copies.copied_at()
    if copied_at is None:
        return deliveries
    to_a_new_browser = Q(device_id__in=Device.objects.filter(added_at__gte=copied_at).values("pk"))
    is_new = Q(notice=None) | Q(player__date_joined__gte=copied_at) | to_a_new_browser
    return deliveries.filter(is_new, made_at__gte=copied_at)
