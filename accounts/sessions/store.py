"""The site's SESSION_ENGINE: Django's database engine, which here ignores malformed keys and supports `tidying`."""

from django.contrib.sessions.backends import db

from accounts.models import SessionToTidy

# The session keys of a pending action and of a login that still needs its code, each with its timestamp's field.
WAITING_FOR_A_LOGIN = {"press": "at", "account_login": "initiated_at"}


class SessionStore(db.SessionStore):  # the class's name is part of every stored session's signature
    def __init__(self, session_key: str | None = None) -> None:
        # PostgreSQL refuses to look up a NUL.
        super().__init__(session_key if session_key and session_key.isascii() and session_key.isalnum() else None)

    def save(self, must_create: bool = False) -> None:
        super().save(must_create)
        if self.session_key and not must_create and any(key in self for key in WAITING_FOR_A_LOGIN):
            list_for_tidying([self.session_key])


def list_for_tidying(session_keys: list[str]) -> None:
    SessionToTidy.objects.bulk_create([SessionToTidy(key) for key in session_keys], ignore_conflicts=True)
