"""Downloads and erases all that the site keeps about a player. Each app lists its models in `player_data.py`."""

import re
from collections.abc import Callable, Collection, Iterator
from itertools import islice
from typing import NamedTuple

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Model
from django.utils import translation

from accounts.models import User, lock
from accounts.names import fold
from config.db.transactions import retried_transaction
from config.discovery import app_modules

_WORD = re.compile(r"[\w\-\u0300-\u036f]+")
_PIECES_AT_ONCE = 20


class PlayerData(NamedTuple):
    """How a model that refers to players is downloaded and erased.

    Deleting an account blanks the `User` row and keeps it, so `on_delete` never runs. Only `erase` removes data.
    """

    model: type[Model]
    key: str = ""  # in the download
    export: Callable[[User], object] | None = None  # It returns an iterator if the data grows with every duel.
    erase: Callable[[User], object] | None = None
    kept_because: str = ""  # the reason, if there is no `erase`
    # If set, the rows about a program stay until its owner's account is deleted. Otherwise an owner could get rid of
    # blocks and reports by deleting the program.
    waits_for_the_owner: bool = False


def every_apps_data() -> list[PlayerData]:
    return [each for module in app_modules("player_data") for each in module.PLAYER_DATA]


def export_as_json(player_id: int, language: str) -> Iterator[str]:
    """Yields the player's data as JSON in small pieces, so that a long history is never in memory at once."""
    pieces = _json_of(User.objects.get(pk=player_id))
    while True:
        with translation.override(language):  # The yield is outside, as another download may run during it.
            piece = "".join(islice(pieces, _PIECES_AT_ONCE))
        if not piece:
            return
        yield piece


def _json_of(player: User) -> Iterator[str]:
    encode = DjangoJSONEncoder().encode
    parts = ((each.key, each.export(player)) for each in every_apps_data() if each.export)
    for place, (key, part) in enumerate(parts):
        yield f"{',' if place else '{'}\n {encode(key)}: "
        if isinstance(part, Iterator | list):
            yield "["
            yield from (f"{',' if number else ''}\n  {encode(row)}" for number, row in enumerate(part))
            yield "]"
        else:
            yield encode(part)
    yield "\n}\n"


@retried_transaction
def erase(player: User) -> None:
    """Remove all that identifies a player. The highest app goes first, and the player's own row last."""
    (player,) = lock(player.pk)
    programs = list(player.programs.all())
    for each in reversed(every_apps_data()):
        if each.erase and not (each.waits_for_the_owner and player.is_program):
            for whose in [player, *programs] if each.waits_for_the_owner else [player]:
                each.erase(whose)


def names_of(player: User) -> set[str]:
    """Their name and any former ones, folded."""
    return {player.name_key, *player.measures.values_list("old_name_key", flat=True)} - {""}


def without_names_of(player: User, text: str) -> str:
    return without_names(names_of(player), text)


def without_names(names: Collection[str], text: str) -> str:
    return _WORD.sub(lambda word: "[…]" if fold(word[0]) in names else word[0], text)
