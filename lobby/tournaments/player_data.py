from typing import Any

from django.db.models import F

from accounts.models import User
from accounts.models.measures import LONGEST_TITLE
from accounts.players.data import PlayerData, without_names_of
from duels.selectors.duels import played_by
from lobby.tournaments.models import Entrant, Invitee, Pairing, Tournament


def _export_organised(player: User) -> list[Any]:
    fields = ["id", "name", "status", "cancelled", "rounds", "opened_at", "starts_at", "ended_at"]
    return list(Tournament.objects.filter(organiser=player).order_by("pk").values(*fields, terms=F("chosen_terms")))


def _export_entries(player: User) -> list[Any]:
    entries = Entrant.objects.filter(player=player).order_by("pk")
    return list(
        entries.values(
            "tournament", "joined_at", "is_paused", "is_removed", "gave_up_place", "place", name=F("tournament__name")
        )
    )


def _export_invitations(player: User) -> list[int]:
    return list(Invitee.objects.filter(player=player).order_by("pk").values_list("tournament", flat=True))


def _export_pairings(player: User) -> list[Any]:
    pairings = Pairing.objects.filter(played_by([player.pk])).order_by("pk")
    return [
        {"tournament": each.tournament_id, "round": each.round, "duel_id": each.duel_id}
        | {"forfeited": player.pk in each.forfeits}
        for each in pairings
    ]


def _erase_name_from_titles(player: User) -> None:
    """The tournaments that the player organised are kept, because they hold other players' results."""
    for pk, name in Tournament.objects.filter(organiser=player).values_list("pk", "name"):
        if (without := without_names_of(player, name)) != name:
            # Filtering by the old name keeps a name that a moderator has just set.
            Tournament.objects.filter(pk=pk, name=name).update(name=without[:LONGEST_TITLE])


PLAYER_DATA = [
    PlayerData(Tournament, "tournaments_organised", _export_organised, _erase_name_from_titles),
    PlayerData(Entrant, "tournaments", _export_entries, kept_because="Others' standings depend on it."),
    PlayerData(
        Invitee,
        "tournament_invitations",
        _export_invitations,
        lambda player: Invitee.objects.filter(player=player).delete(),
    ),
    PlayerData(Pairing, "tournament_rounds", _export_pairings, kept_because="Others' standings depend on it."),
]
