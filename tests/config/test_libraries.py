"""The private parts of libraries that Duelo overrides or calls. If one changes, its use here needs a new look."""

import inspect
import re
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name

import pytest

ADAPTER = "allauth.account.adapter:DefaultAccountAdapter"
BACKEND = "allauth.account.auth_backends:AuthenticationBackend"
METHODS = {
    f"{ADAPTER}._get_login_attempts_cache_key": "self request credentials",
    f"{ADAPTER}._delete_login_attempts_cached_email": "self request credentials",
    f"{BACKEND}._authenticate_by_username": "self username password",
    f"{BACKEND}._check_password": "self user password",
    "django.core.handlers.asgi:ASGIHandler.handle": "self scope receive send",
    "django.db.models:QuerySet._insert": "self objs fields returning_fields raw",
    "django.db.models.sql:Query.clear_where": "self",
    "django.db.models.fields.related_descriptors:ForwardManyToOneDescriptor.is_cached": "self instance",
    "django.db.models.fields.related_descriptors:ReverseOneToOneDescriptor.is_cached": "self instance",
}
# Read as text, since importing Daphne would start its event loop.
LINES = [
    ("allauth.account.adapter", "self._get_login_attempts_cache_key("),
    ("allauth.account.auth_backends", "self._authenticate_by_username("),
    ("allauth.account.mixins", "pending_response = self._redirect_to_pending_stage(request, stage)"),
    ("daphne.server", '"before", "shutdown", self.kill_all_applications)'),
    ("daphne.server", "self.ws_factory = WebSocketFactory("),
    ("daphne.server", "for socket_description in self.endpoints:"),
    ("daphne.server", 'self.connections[protocol]["application_instance"] = '),
    ("daphne.http_protocol", "protocol.requestFactory = WebRequest"),
    ("daphne.ws_protocol", "def serverSend(self, content, binary=False):"),
    ("daphne.ws_protocol", "self.serverSend("),
    ("daphne.server", "send=partial(self.handle_reply, protocol)"),
    ("daphne.server", "protocol.handle_exception(exception)"),
    ("daphne.http_protocol", "self._response_started = True"),
    ("autobahn.websocket.protocol", "self.sendData(raw, sync, chopsize)"),
    ("twisted.internet.abstract", "self._tempDataLen += len(data)"),
    ("twisted.internet.abstract", 'self.dataBuffer = b"" self.offset = 0'),
    ("twisted.internet.abstract", "self.producerPaused = True"),
    ("django.db.models.base", 'state["_state"].fields_cache = state["_state"].fields_cache.copy()'),
    ("daphne.management.commands.runserver", "application=self.get_application(options)"),
    ("django.core.handlers.asgi", "self.load_middleware(is_async=True)"),
    ("django.core.handlers.asgi", "response = await self.get_response_async(request)"),
    ("django.contrib.admin.sites", "self._registry[model] = "),
    ("django.core.management.commands.migrate", "self.migration_progress_callback)"),
    ("django.db.backends.sqlite3.base", "BEGIN {self.transaction_mode}"),
]


@pytest.mark.parametrize(("method", "parameters"), METHODS.items())
def test_a_private_method_still_takes_what_it_is_given(method, parameters):
    assert " ".join(inspect.signature(resolve_name(method)).parameters).startswith(parameters)


@pytest.mark.parametrize(("module", "line"), LINES)
def test_a_library_still_uses_what_is_overridden(module, line):
    package, *rest = module.split(".")
    source = Path(find_spec(package).origin).parent.joinpath(*rest).with_suffix(".py")
    assert line in re.sub(r"\s+", " ", source.read_text())
