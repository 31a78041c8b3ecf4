"""A made-up family that has kept score since its members signed up."""

from random import Random

from django.conf import settings

from accounts.models import User
from duels.models import Duel, Status
from lobby.groups.models import Group, Membership
from lobby.groups.services.counting import add_duels

MEMBERS = 5


def fill(players: list[User], rng: Random) -> None:
    family, since = players[:MEMBERS], players[0].date_joined
    group = Group(name="Demo Family", founder=family[0], founded_at=since)
    group.time_zone, group.time_zone_since = settings.TIME_ZONE, since
    group.announce_after(group.current_month)
    group.save()
    Membership.objects.bulk_create(
        Membership(group=group, player=player, joined_at=since, is_admin=player == group.founder) for player in family
    )
    theirs = Duel.objects.filter(host__in=family, guest__in=family, status=Status.FINISHED, first_roll_at__gte=since)
    add_duels(group, theirs.iterator())
