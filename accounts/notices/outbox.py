"""The outbox. A message that leaves the site is stored first, and tried until its server takes or refuses it.

The talk with that server runs on a thread that nothing joins, so no move, page or stop waits for one that hangs.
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
LONGEST_ATTEMPT = timedelta(minutes=2)  # after this, whoever claimed a delivery is taken to have died
FIRST_PAUSE, LONGEST_PAUSE = timedelta(seconds=15), timedelta(hours=1)
TRIED_FOR = timedelta(days=3)  # as long as a link lasts
KEPT_FOR = timedelta(days=7)

_Talk = Future[Exception | None]


class Channel:
    """A way out of the site. A subclass implements the first three methods."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._overdue: set[_Talk] = set()

    def is_wanted_for(self, notice: Notice) -> bool:
        raise NotImplementedError

    def prepare(self, delivery: Delivery, site: str) -> Callable[[], object]:
        """Returns what sends it, which may block and raise, but not query. `site` stands before every link."""
        raise NotImplementedError

    def judge(self, error: Exception) -> tuple[str, bool]:
        """The cause for the log, and whether the refusal is final."""
        raise NotImplementedError

    def targets_of(self, player: User) -> list[dict[str, object]]:
        """The fields of each delivery that one notice takes."""
        return [{}]

    def pause_asked_by(self, error: Exception) -> timedelta:
        return timedelta()

    def backlog(self) -> QuerySet[Delivery]:
        return Delivery.objects.filter(channel=self.name, due_at__isnull=False)

    def send_later(self, **fields: object) -> None:
        Delivery.objects.create(channel=self.name, **fields)

    def send_now(self, **fields: object) -> None:
        """The short wait lets a page tell what became of it.

        While the server is known to hang, it is left to `send_due`: pages that wait would hold up everybody's log-in.
        """
        if self._overdue:
            self.send_later(**fields)
        else:
            claimed = {"attempts": 1, "due_at": timezone.now() + LONGEST_ATTEMPT}
            self._attempt([Delivery.objects.create(channel=self.name, **fields, **claimed)], "")

    def send_due(self, site: str) -> None:
        """Returns within a few seconds, and at the first sign of trouble. The next call goes on."""
        stop_at = time.monotonic() + 1
        while time.monotonic() < stop_at and self._has_any_due():
            claimed = [delivery for delivery in self._due()[:AT_ONCE] if _claim(delivery)]
            if not (claimed and self._attempt(claimed, site)):
                return

    def _has_any_due(self) -> bool:
        """A cheaper query than `_due`, because it is made every second and nearly always finds nothing."""
        return Delivery.objects.filter(channel=self.name, due_at__lte=timezone.now()).exists()

    def _due(self) -> QuerySet[Delivery]:
        due = _without_inherited(self.backlog().filter(due_at__lte=timezone.now()))
        return due.select_related("notice__player", "notice__actor").order_by("due_at")

    def _attempt(self, deliveries: list[Delivery], site: str) -> bool:
        """Whether the server took them all in time. One that is still under way notes its own outcome later."""
        talks = {_start(self.prepare(delivery, site)): delivery for delivery in deliveries}
        done, late = wait(talks, SECONDS_TO_WAIT)
        for talk in done:
            self._note(talks[talk], talk.result())
        self._overdue.update(late)
        for talk in late:
            talk.add_done_callback(partial(self._note_late, talks[talk]))
        return not (late or any(talk.result() for talk in done))

    def _note_late(self, delivery: Delivery, talk: _Talk) -> None:
        self._overdue.discard(talk)
        try:
            with closing(db.connection):
                self._note(delivery, talk.result())
        except db.Error as error:
            logger.error("The outcome of %s was not saved, so it will be tried again: %s", delivery, error)

    def _note(self, delivery: Delivery, error: Exception | None) -> None:
        this, now = Delivery.objects.filter(pk=delivery.pk), timezone.now()
        if error is None:
            this.delete()
            return
        cause, is_final = self.judge(error)
        if is_final or now - delivery.made_at >= TRIED_FOR:
            this.update(due_at=None, body="")
            logger.error("A %s was not sent, and is given up: %s", self.name, cause)
        else:
            pause = min(LONGEST_PAUSE, FIRST_PAUSE * 2 ** min(delivery.attempts - 1, 10))
            pause = max(pause, min(TRIED_FOR, self.pause_asked_by(error)))
            this.update(due_at=now + pause)
            logger.error("A %s was not sent, and is tried again in %d s: %s", self.name, pause.total_seconds(), cause)


class ChannelOfManyServers(Channel):
    """A delivery's `address` names its server. Nothing waits for any, and one that hangs fills only its own share."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._under_way: dict[_Talk, Delivery] = {}

    def send_due(self, site: str) -> None:
        """What is still under way after a second is noted by a later call."""
        if not (self._under_way or self._has_any_due()):
            return
        stop_at = time.monotonic() + 1
        while (seconds_left := stop_at - time.monotonic()) > 0:
            for talk in [talk for talk in self._under_way if talk.done()]:
                self._note(self._under_way.pop(talk), talk.result())
            talks_with = Counter(delivery.address for delivery in self._under_way.values())
            full = [server for server, talks in talks_with.items() if talks >= AT_ONCE_TO_EACH_SERVER]
            if delivery := self._due().exclude(address__in=full).first():
                if _claim(delivery):
                    self._under_way[_start(self.prepare(delivery, site))] = delivery
            elif not (self._under_way and wait(self._under_way, seconds_left, FIRST_COMPLETED).done):
                return


def forget_old_deliveries() -> None:
    Delivery.objects.filter(made_at__lt=timezone.now() - KEPT_FOR).delete()


def _claim(delivery: Delivery) -> bool:
    untouched = Delivery.objects.filter(pk=delivery.pk, attempts=delivery.attempts)
    delivery.attempts += 1
    return bool(untouched.update(attempts=delivery.attempts, due_at=timezone.now() + LONGEST_ATTEMPT))


def _start(send: Callable[[], object]) -> _Talk:
    talk: _Talk = Future()

    def run() -> None:
        try:
            send()
        except Exception as error:
            talk.set_result(error)
        else:
            talk.set_result(None)

    threading.Thread(target=run, name="outbox", daemon=True).start()
    return talk


def _without_inherited(deliveries: QuerySet[Delivery]) -> QuerySet[Delivery]:
    """Mail that somebody asks the copy for, such as a link to reset a password, is not inherited."""
    copied_at = copies.copied_at()
    if copied_at is None:
        return deliveries
    to_a_new_browser = Q(device_id__in=Device.objects.filter(added_at__gte=copied_at).values("pk"))
    is_new = Q(notice=None) | Q(player__date_joined__gte=copied_at) | to_a_new_browser
    return deliveries.filter(is_new, made_at__gte=copied_at)
