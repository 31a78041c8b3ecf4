"""The site's SESSION_ENGINE: Django's own, for which a cookie that cannot be a key is no session."""

from django.contrib.sessions.backends import db


class SessionStore(db.SessionStore):  # the class's name is part of every stored session's signature
    def __init__(self, session_key: str | None = None) -> None:
        # PostgreSQL refuses to look up a NUL.
        super().__init__(session_key if session_key and session_key.isascii() and session_key.isalnum() else None)
