"""All that the site keeps about a player. Each app declares its share in its wiring, and a test misses no model."""

import re
from collections.abc import Callable, Collection, Iterator
from itertools import islice
from typing import Any, NamedTuple

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Model
from django.utils import timezone, translation

from accounts import ranking
from accounts.features import Hook, declared
from accounts.locks import lock
from accounts.models import Measure, User
from accounts.names import fold
from accounts.paging import in_batches
from accounts.transactions import retried_transaction

_ACCOUNT = ["username", "email", "date_joined", "last_login", "language", "time_zone"]
_ACCOUNT += ["wants_mail", "muted"]
_TOLD = [Measure.Kind.WARN, Measure.Kind.SUSPEND, Measure.Kind.BAN, Measure.Kind.RENAME]
_WORD = re.compile(r"[\w\-\u0300-\u036f]+")
_PIECES_AT_ONCE = 20

account_erased = Hook[User]()  # after the commit, for work that needs transactions of its own


class PlayerData(NamedTuple):
    """What becomes of a model that refers to players."""

    model: type[Model]
    key: str = ""  # in the download
    export: Callable[[User], object] | None = None  # an iterator, for what grows with every duel
    erase: Callable[[User], object] | None = None
    neither_because: str = ""


def export(player: User) -> dict[str, Any]:
    return {key: list(part) if isinstance(part, Iterator) else part for key, part in _parts(player)}


def export_as_json(player_id: int, language: str) -> Iterator[str]:
    """The same in small pieces, so that a long history is never in memory at once."""
    pieces = _json_of(User.objects.get(pk=player_id))
    while True:
        with translation.override(language):  # not across a yield: another player's download may run in between
            piece = "".join(islice(pieces, _PIECES_AT_ONCE))
        if not piece:
            return
        yield piece


def _json_of(player: User) -> Iterator[str]:
    encode = DjangoJSONEncoder().encode
    for place, (key, part) in enumerate(_parts(player)):
        yield f"{',' if place else '{'}\n {encode(key)}: "
        if isinstance(part, Iterator | list):
            yield "["
            yield from (f"{',' if number else ''}\n  {encode(row)}" for number, row in enumerate(part))
            yield "]"
        else:
            yield encode(part)
    yield "\n}\n"


def _parts(player: User) -> Iterator[tuple[str, object]]:
    return ((each.key, each.export(player)) for each in declared(PlayerData) if each.export)


@retried_transaction
def erase(player: User) -> None:
    """Remove all that identifies a player. The highest app goes first, and the player's own row last."""
    (player,) = lock(player.pk)
    for each in reversed(declared(PlayerData)):
        if each.erase:
            each.erase(player)


def names_of(player: User) -> set[str]:
    """Their name and any former ones, folded."""
    return {player.name_key, *player.measures.values_list("old_name_key", flat=True)} - {""}


def without_names_of(player: User, text: str) -> str:
    return without_names(names_of(player), text)


def without_names(names: Collection[str], text: str) -> str:
    return _WORD.sub(lambda word: "[…]" if fold(word[0]) in names else word[0], text)


def export_account(player: User) -> dict[str, Any]:
    return {name: getattr(player, name) for name in _ACCOUNT}


def export_inbox(player: User) -> Iterator[Any]:
    notices = in_batches(player.notices.select_related("actor").order_by("pk"))
    return ({"at": each.created_at, "text": str(each)} for each in notices)


def export_rating_changes(player: User) -> Iterator[Any]:
    changes = player.rating_changes.order_by("pk")
    return in_batches(changes.values("duel_id", "mu_before", "mu_after", "is_start", "made_at"))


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
    ranking.look_again_at(player.pk)  # first: a duel that ends holds the rating, and would wait for the renamed row
    blank.save(force_update=True)
