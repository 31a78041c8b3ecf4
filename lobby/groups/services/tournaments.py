"""A group's tournaments. Their lists of invitees follow the group's members, under the group's lock."""

from collections.abc import Collection
from datetime import datetime

from django.db.models import Q

from accounts.models import User, lock
from accounts.notices.inbox import notify
from accounts.players.blocks import blocks_of
from config.db.transactions import retried_transaction
from duels.models.terms import Terms
from lobby.groups import notices
from lobby.groups.models import Group
from lobby.groups.services.locks import lock_as_member
from lobby.tournaments.models import UNFINISHED, Invitee, Tournament
from lobby.tournaments.services import organising


@retried_transaction
def organise(
    group_id: int, organiser: User, name: str, round_count: int, terms: Terms, starts_at: datetime | None = None
) -> Tournament:
    """Opens a tournament that only members can join, and invites them all. No notice crosses a block."""
    lock(organiser.pk)
    group = lock_as_member(group_id, organiser).group
    member_ids = set(group.memberships.current().values_list("player", flat=True))
    tournament = organising.create(organiser, name, round_count, terms, starts_at, only_for=member_ids)
    group.tournaments.create(tournament=tournament)
    for player_id in sorted(member_ids - {organiser.pk} - blocks_of([organiser.pk])[organiser.pk].players):
        notify(player_id, notices.INVITED, organiser.pk, "", tournament=tournament.pk, **notices.details_of(group))
    return tournament


def admit(group: Group, player: User) -> None:
    may_go_on = Q(tournament__status__in=UNFINISHED) | Q(tournament__called_off_by_ban=True)
    Invitee.objects.bulk_create(
        Invitee(tournament_id=each.pk, player=player) for each in group.tournaments.filter(may_go_on)
    )


def turn_away(group: Group, player_ids: Collection[int]) -> None:
    """These players can no longer join. Those who have joined play on, unless the organiser removes them."""
    Invitee.objects.filter(tournament__in=group.tournaments.values("tournament"), player__in=player_ids).delete()
