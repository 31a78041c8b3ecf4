"""All that the site keeps about a player. Each app declares its share in its wiring, and a test misses no model."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from django.db.models import Model
from django.utils import timezone

from accounts.features import Hook, declared
from accounts.locks import lock
from accounts.models import Measure, User
from accounts.names import fold
from accounts.transactions import retried_transaction

_ACCOUNT = ["username", "email", "date_joined", "last_login", "language", "time_zone", "last_terms"]
_ACCOUNT += ["wants_mail", "muted"]
_TOLD = [Measure.Kind.WARN, Measure.Kind.SUSPEND, Measure.Kind.BAN, Measure.Kind.RENAME]
_WORD = re.compile(r"[\w\-\u0300-\u036f]+")

account_erased = Hook[User]()  # after the commit, for work that needs transactions of its own


class PlayerData(NamedTuple):
    """What becomes of a model that refers to players."""

    model: type[Model]
    key: str = ""  # in the download
    export: Callable[[User], object] | None = None
    erase: Callable[[User], object] | None = None
    neither_because: str = ""


def export(player: User) -> dict[str, Any]:
    return {each.key: each.export(player) for each in declared(PlayerData) if each.export}


@retried_transaction
def erase(player: User) -> None:
    """Remove all that identifies a player. The highest app goes first, and the player's own row last."""
    (player,) = lock(player.pk)
    for each in reversed(declared(PlayerData)):
        if each.erase:
            each.erase(player)


def without_names_of(player: User, text: str) -> str:
    """Neither their name nor a former one."""
    names = {player.name_key, *player.measures.values_list("old_name_key", flat=True)} - {""}
    return _WORD.sub(lambda word: "[…]" if fold(word[0]) in names else word[0], text)


def export_account(player: User) -> dict[str, Any]:
    return {name: getattr(player, name) for name in _ACCOUNT}


def export_inbox(player: User) -> list[Any]:
    return [{"at": each.created_at, "text": str(each)} for each in player.notices.select_related("actor")]


def export_measures(player: User) -> list[Any]:
    return list(player.measures.filter(kind__in=_TOLD).values("made_at", "kind", "reason", "until"))


def erase_measures(player: User) -> None:
    player.measures.update(reason="", old_name="", old_name_key="", new_name="", in_force=False)


def erase_account(player: User) -> None:
    """The empty row stays, so that opponents keep their history."""
    player.groups.clear()
    player.user_permissions.clear()
    # No name that a person can choose begins with a tilde.
    blank = User(pk=player.pk, username=f"~{player.pk}", is_active=False, deleted_at=timezone.now())
    blank.set_unusable_password()
    blank.save(force_update=True)
