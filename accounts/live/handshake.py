"""Reads the origin, session and language from a socket's opening request."""

from types import SimpleNamespace
from typing import Any, NamedTuple
from urllib.parse import parse_qs

from django.conf import settings
from django.contrib import auth
from django.http import parse_cookie
from django.http.request import split_domain_port, validate_host

from accounts.models import User
from accounts.players.visitors import visitor_of
from accounts.sessions.store import SessionStore
from config.web.limits import network_of


class Login(NamedTuple):
    """The state of a login when its socket opened. The socket is closed once any of this has changed."""

    player_id: int
    session_key: str
    password_hash: str
    session_epoch: int


class Handshake:
    def __init__(self, scope: Any) -> None:
        self._headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
        query = {name: values[0] for name, values in parse_qs(scope["query_string"].decode("latin-1")).items()}
        self.address = network_of(scope["client"][0])
        self.cookies = parse_cookie(self._headers.get(b"cookie", ""))
        self.session_key = self.cookies.get(settings.SESSION_COOKIE_NAME)
        self.language = query["language"] if query.get("language") in dict(settings.LANGUAGES) else "en"
        self.page_was_for = query.get("player")
        self.page_was_at = query.get("side")  # the seat that the page shows, on a device that two players share
        self.is_hidden = "hidden" in query

    @property
    def is_from_our_page(self) -> bool:
        host, origin = (self._headers.get(name, "").lower() for name in (b"host", b"origin"))
        if settings.CSRF_TRUSTED_ORIGINS:  # the public URL
            return origin in settings.CSRF_TRUSTED_ORIGINS
        domain = split_domain_port(host)[0]
        is_our_host = bool(domain) and validate_host(domain, settings.ALLOWED_HOSTS)
        return is_our_host and origin in (f"http://{host}", f"https://{host}")

    def log_in(self) -> Login | None:
        """Reads the session's login. Channels' AuthMiddleware would do so on its single database thread."""
        request: Any = SimpleNamespace(session=SessionStore(self.session_key))
        user = auth.get_user(request)
        if not isinstance(user, User):
            return None
        return Login(user.pk, request.session.session_key, user.password, user.session_epoch)

    def visitor_id(self) -> int | None:
        visitor = visitor_of(SessionStore(self.session_key))
        return visitor.pk if visitor else None
