"""Finds players by any part of their name, whatever its case and accents.

No index serves `LIKE '%part%'` on both databases, so that query would read every player. But a part of a name is the
start of the name or of one of its endings. The endings are stored as `NameEnding` rows, and an index finds a start.
"""

from collections.abc import Collection, Iterable
from itertools import islice

from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.models import NameEnding, User
from accounts.names import LONGEST_TYPED, fold
from config.web import limits

TOO_MANY = _("That is too many searches. Try again in a minute.")
_MOST_ENDINGS_READ = 100
_ROWS_AT_ONCE = 5000


def find(players: QuerySet[User], typed: str, most: int, known: Collection[int] = frozenset()) -> list[User]:
    """The best matches among `players`: the exact name, then the ids in `known`, then names that begin with the text.

    Only the first few hundred strangers who match are read, so a common text costs no more on a larger site.
    """
    keys = spellings(typed)
    if not keys:
        return []
    candidates = {*known, *(pk for key in keys for pk in _ids_containing(key))}
    ranked = sorted(
        (name not in keys, pk not in known, not name.startswith(keys), name, pk)
        for name, pk in players.filter(pk__in=candidates).values_list("name_key", "pk")
        if any(key in name for key in keys)
    )
    best = [pk for *_order, pk in ranked[:most]]
    return sorted(players.filter(pk__in=best), key=lambda player: best.index(player.pk))


def spellings(typed: str) -> tuple[str, ...]:
    """The folded texts to look for. A person's name has no spaces, so a typed one also stands for `_` or `-`."""
    words = fold(typed[:LONGEST_TYPED]).split()
    if not (words and "".join(words).isprintable()):
        return ()
    return tuple({separator.join(words) for separator in " _-"})


def _ids_containing(key: str) -> list[int]:
    start = key.encode()
    endings = NameEnding.objects.filter(ending__gte=start, ending__lt=start + b"\xff")  # UTF-8 never has this byte.
    inside = endings.order_by("ending", "player_id").values_list("player", flat=True)[:_MOST_ENDINGS_READ]
    return [*User.objects.ids_beginning(key), *inside]


def is_within_limit(request: HttpRequest) -> bool:
    """Counts one more search. Players are counted one by one, because a whole club may share one address."""
    return limits.SEARCHES.allows(request.user.pk or limits.network_of(request.META["REMOTE_ADDR"]))


def endings_of(player: User) -> list[bytes]:
    """The endings that the player should have stored. Visitors and deleted accounts have none."""
    name = "" if player.is_visitor or player.deleted_at else player.name_key
    return [name[start:].encode() for start in range(1, len(name))]


def store_endings(players: Iterable[User]) -> None:
    """Makes new players searchable. Saving a player does this by itself, but `bulk_create` does not."""
    rows = (NameEnding(player_id=player.pk, ending=ending) for player in players for ending in endings_of(player))
    while batch := list(islice(rows, _ROWS_AT_ONCE)):
        NameEnding.objects.bulk_create(batch)


def replace_endings(player: User) -> None:
    player.name_endings.all().delete()
    store_endings([player])
