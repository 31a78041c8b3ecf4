"""Keeps names and addresses out of sessions, so that deleting an account leaves no copy of them there.

A session names its own player only by id. But what waits for a login can name anybody, such as a click on "Follow" or
the page to return to. Those sessions are listed in `SessionToTidy` until the wait is over, so a deletion reads only
that short list and never the whole table.
"""

import json
import time
from collections.abc import Collection
from copy import deepcopy
from typing import Any
from urllib.parse import unquote_plus

from django.contrib.sessions.models import Session

from accounts.models import SessionToTidy
from accounts.players.data import without_names
from accounts.sessions.pending_actions import SECONDS_TO_WAIT
from accounts.sessions.store import WAITING_FOR_A_LOGIN, SessionStore, list_for_tidying
from config.db.transactions import retried_transaction

INTERRUPTED_REQUEST = "account_reauthentication_state"  # allauth's key, under which it keeps a whole request
_AT_ONCE = 200
# Sessions that an earlier version stored can still have these.
_OBSOLETE_KEYS = ["address_to_reset", INTERRUPTED_REQUEST]


def tidy_sessions(names: Collection[str] = ()) -> None:
    """Drops what has waited too long, and whatever mentions one of these folded names."""
    keys = SessionToTidy.objects.order_by("pk").values_list("pk", flat=True)
    last = ""
    while batch := list(keys.filter(pk__gt=last)[:_AT_ONCE]):
        _tidy_batch(batch, names)
        last = batch[-1]


def drop_typed_names(records: list[dict[str, Any]]) -> None:
    """Removes the typed name from allauth's records of how a session logged in. Nothing reads that name."""
    for record in records:
        record.pop("username", None)


@retried_transaction
def _tidy_batch(keys: list[str], names: Collection[str]) -> None:
    # The keys leave the list before the sessions are read, so a session that is saved meanwhile is listed again.
    SessionToTidy.objects.filter(pk__in=keys).delete()
    store, still_to_tidy = SessionStore(), []
    for key, stored in Session.objects.filter(pk__in=keys).values_list("pk", "session_data"):
        before = store.decode(stored)
        after = _tidied(deepcopy(before), names)
        unchanged_row = Session.objects.filter(pk=key, session_data=stored)
        changed_meanwhile = after != before and not unchanged_row.update(session_data=store.encode(after))
        if changed_meanwhile or after.keys() & WAITING_FOR_A_LOGIN:
            still_to_tidy.append(key)
    list_for_tidying(still_to_tidy)


def _tidied(session: dict[str, Any], names: Collection[str]) -> dict[str, Any]:
    drop_typed_names(session.get("account_authentication_methods", []))
    for key in _OBSOLETE_KEYS:
        session.pop(key, None)
    for key, since in WAITING_FOR_A_LOGIN.items():
        if key in session and (time.time() - session[key][since] > SECONDS_TO_WAIT or _mentions(session[key], names)):
            del session[key]
    return session


def _mentions(waiting: object, names: Collection[str]) -> bool:
    text = unquote_plus(json.dumps(waiting, ensure_ascii=False))
    return without_names(names, text) != text
