"""Web push, as a channel of the outbox."""

import json
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta

import requests
from django.urls import reverse
from django.utils import timezone, translation
from pywebpush import WebPushException, webpush
from urllib3 import Retry
from urllib3.exceptions import InvalidHeader

from accounts.models import Delivery, Notice, User
from accounts.notices.outbox import ChannelOfManyServers
from accounts.notices.push import devices, keys

SECONDS_TO_ANSWER = 10
NEWS_FOR = timedelta(days=1)
_GONE = (404, 410)
_TRY_LATER = (406, 408, 429)  # Microsoft's service throttles with 406.


class _Push(ChannelOfManyServers):
    def is_wanted_for(self, notice: Notice) -> bool:
        return not notice.is_muted_on(self.name)

    def targets_of(self, player: User) -> list[dict[str, object]]:
        return [
            {"device_id": each.pk, "address": devices.service_of(each.endpoint)} for each in devices.logged_in(player)
        ]

    def prepare(self, delivery: Delivery) -> Callable[[], object]:
        notice = delivery.notice
        assert notice
        device = next((each for each in devices.logged_in(notice.player) if each.pk == delivery.device_id), None)
        seconds_left = ((notice.outdated_at or notice.created_at + NEWS_FOR) - timezone.now()).total_seconds()
        if not (device and seconds_left > 0 and self.is_wanted_for(notice)):
            return lambda: None
        message = _message(notice, notice.player.language or device.language)
        authorization = keys.authorization_for(device.endpoint)

        def send() -> None:
            with requests.Session() as session:
                session.max_redirects = 0  # Otherwise a service could make this server post to any address.
                webpush(
                    {"endpoint": device.endpoint, "keys": {"p256dh": device.public_key, "auth": device.secret}},
                    message,
                    timeout=SECONDS_TO_ANSWER,
                    ttl=int(seconds_left),
                    headers={"Authorization": authorization, "Urgency": "high"},
                    requests_session=session,
                )

        return send

    def classify_error(self, error: Exception) -> tuple[str, bool]:
        status = _status_of(error)
        cause = f"{type(error).__name__} {status or ''}".strip()  # The error's text may quote the secret endpoint.
        is_refused = 0 < status < 500 and status not in _TRY_LATER
        return cause, is_refused or isinstance(error, requests.TooManyRedirects | ValueError)

    def pause_asked_by(self, error: Exception) -> timedelta:
        if isinstance(error, WebPushException) and error.retry_after:
            with suppress(InvalidHeader, OverflowError, ValueError):
                return timedelta(seconds=Retry().parse_retry_after(error.retry_after))
        return timedelta()

    def _record_outcome(self, delivery: Delivery, error: Exception | None) -> None:
        if error and _status_of(error) in _GONE:
            devices.drop_as_dead(delivery.device_id or 0)
            error = None
        super()._record_outcome(delivery, error)


PUSH = _Push("push")


def _message(notice: Notice, language: str) -> str:
    """The payload for `worker.js`. A later push with the same address replaces the earlier one on the device."""
    with translation.override(language):
        return json.dumps({"text": str(notice), "address": notice.address or reverse("inbox"), "language": language})


def _status_of(error: Exception) -> int:
    return (error.status_code or 0) if isinstance(error, WebPushException) else 0
