"""Who belongs to which group. The tables are in `standings`."""

from django.db.models import Count, OuterRef, QuerySet, Subquery

from accounts.models import User
from lobby.groups.models import Group, Membership
from lobby.tournaments.selectors.lists import Listing, with_player_counts

LATEST_TOURNAMENTS = 5


def groups_of(player: User) -> QuerySet[Group]:
    own = Membership.objects.current().filter(player=player)
    return Group.objects.filter(pk__in=own.values("group")).order_by("name", "pk")


def groups_ever_joined_by(player: User) -> QuerySet[Group]:
    return Group.objects.filter(pk__in=Membership.objects.filter(player=player).values("group"))


def fellow_member_ids(player: User) -> set[int]:
    """Everybody else who is in one of the player's groups, including those who are blocked or shut out."""
    fellows = Membership.objects.current().filter(group__in=groups_of(player)).exclude(player=player)
    return set(fellows.values_list("player", flat=True))


def with_member_counts(groups: QuerySet[Group]) -> QuerySet[Group]:
    """Annotates each group with its number of `members`, which is None for a closed one."""
    members = Membership.objects.current().filter(group=OuterRef("pk")).values("group").annotate(count=Count("pk"))
    return groups.annotate(members=Subquery(members.values("count")))


def group_with_code(code: str) -> Group | None:
    """The group whose present link has this code, annotated with its number of `members`."""
    return with_member_counts(Group.objects.filter(code=code, is_closed=False)).first()


def members_of(group: Group) -> QuerySet[Membership]:
    """The present members, the longest-standing first."""
    return group.memberships.current().select_related("player__rating").order_by("joined_at", "pk")


def admins_of(group: Group) -> list[User]:
    return [each.player for each in members_of(group).filter(is_admin=True)]


def tournaments_of(group: Group) -> list[Listing]:
    own = with_player_counts().filter(pk__in=group.tournaments.values("tournament"))
    return list(map(Listing.of, own[:LATEST_TOURNAMENTS]))
