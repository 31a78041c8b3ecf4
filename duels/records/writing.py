"""Turns finished duels into records. It takes the totals from the stored results, since a replay costs far more."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from django.db.models import FloatField, OuterRef, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce

from duels.kinds import all_kinds, kind_of
from duels.models import NEW_MU, SEPARATOR, Duel, RatingChange, Result, Seat, Status
from duels.rules.moves import parse_move
from duels.rules.record import fields_of
from duels.selectors.duels import skip_if_damaged
from duels.selectors.viewing import recorded_name

RecordJson = dict[str, Any]


class _Figures(NamedTuple):
    total: int
    strength: int | None


def with_names() -> QuerySet[Duel]:
    """Duels with just the columns that a record needs. Loading the rest would slow an export."""
    own = ["kind", "status", "seed", "rated", "clock", "bonus_from", "jokers", "blind", "ended_at", "annulled"]
    of_a_seat = ["_moves", *(f"__{each}" for each in ["username", "is_bot", "owner", "is_visitor", "deleted_at"])]
    return Duel.objects.select_related("host", "guest").only(
        *own, *(side + column for side in ("host", "guest") for column in of_a_seat)
    )


def records_of(duels: Iterable[Duel], viewer_id: int | None = None) -> dict[str, RecordJson]:
    """The duels' records by id, in the given order. Unfinished, sealed and damaged duels have none."""
    finished, by_kind = [duel for duel in duels if duel.status == Status.FINISHED], defaultdict(list)
    for duel in finished:
        by_kind[duel.kind].append(duel)
    public = {pk for kind, alike in by_kind.items() for pk in all_kinds()[kind].with_open_seed(alike, viewer_id)}
    figures, records = _figures_of(public), {}
    for duel in (each for each in finished if each.pk in public):
        with skip_if_damaged(duel.pk):
            records[duel.pk] = _record(duel, figures[duel.pk])
    return records


def _figures_of(duel_ids: Iterable[str]) -> dict[str, dict[int | None, _Figures]]:
    """Only a rated result stores the strength. For any other, the ledger says what it was at that time."""
    earlier = RatingChange.objects.filter(player=OuterRef("player"), made_at__lte=OuterRef("ended_at"))
    in_the_ledger = Subquery(earlier.order_by("-made_at", "-pk").values("mu_after")[:1])
    strength = Coalesce("strength_before", in_the_ledger, Value(NEW_MU), output_field=FloatField())
    figures: dict[str, dict[int | None, _Figures]] = defaultdict(dict)
    for duel_id, player_id, total, mu in Result.objects.filter(duel__in=duel_ids).values_list(
        "duel", "player", "total", strength
    ):
        figures[duel_id][player_id] = _Figures(total, round(mu))
    return figures


def _record(duel: Duel, figures: dict[int | None, _Figures]) -> RecordJson:
    if duel.ended_at is None:
        raise ValueError("The duel has no time of ending.")
    kind = kind_of(duel)
    # If a result has been lost, the moves still give the total.
    seats = [_seat(seat, figures.get(seat.player_id) or _Figures(seat.card.total, None)) for seat in duel.seats]
    about = {"id": duel.pk, "kind": kind.public_name or kind.name, "clock": duel.clock if kind.has_clock else None}
    about |= {"rated": duel.rated, "annulled": duel.annulled, "ended_at": duel.ended_at.isoformat()}
    marks = {"blind": duel.blind, "solo": kind.is_solo, "practice": kind.is_practice}
    return (
        fields_of(duel.rules, duel.seed_bytes, seats)
        | about
        | {name: True for name, applies in marks.items() if applies}
    )


def _seat(seat: Seat, figures: _Figures) -> dict[str, Any]:
    player, moves = seat.player, seat.notation.split(SEPARATOR)
    assert player
    for move in set(moves):
        parse_move(move)  # This raises an error if the stored text is damaged.
    strength = None if player.is_bot or player.is_visitor else figures.strength
    return {
        "player": recorded_name(seat),
        "moves": moves,
        "total": figures.total,
        "bot": player.is_bot,
        "strength": strength,
    }
