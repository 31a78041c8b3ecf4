"""The site's SESSION_ENGINE: Django's own, for which a cookie that cannot be a key is no session."""

from datetime import datetime
from typing import Any

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from accounts.prepared import prepared


class SessionStore(db.SessionStore):  # the class's name is part of every stored session's signature
    def __init__(self, session_key: str | None = None) -> None:
        # PostgreSQL refuses to look up a NUL.
        super().__init__(session_key if session_key and session_key.isascii() and session_key.isalnum() else None)

    def load(self) -> dict[str, Any]:
        stored = _stored(self.session_key or "", timezone.now())
        return self.decode(stored[0]) if stored else super().load()


@prepared
def _stored(session_key: str, now: datetime) -> QuerySet[Session, str]:
    return Session.objects.filter(pk=session_key, expire_date__gt=now).values_list("session_data", flat=True)
