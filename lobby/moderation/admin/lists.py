"""The admin's lists of measures, players, duels, challenges, tournaments and groups.

None of them shows a seed or a move. A moderator watches a duel at its table, like any spectator.
"""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import URLPattern
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import Measure, User
from duels.kinds import kind_of
from duels.models import Duel
from duels.selectors.duels import played_by
from lobby.groups.models import Group
from lobby.groups.selectors import members_of, with_member_counts
from lobby.models import Challenge
from lobby.moderation.admin.evidence import measures_seen_by
from lobby.moderation.admin.pages import LinkingAdmin, ModerationAdmin, link, link_to
from lobby.moderation.admin.queues import PlayerFilter
from lobby.tournaments.models import Tournament


class InForce(admin.SimpleListFilter):
    title = _("validity")
    parameter_name = "in_force"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("1", _("in force"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(in_force=True) if self.value() else queryset


class _PlayedBy(PlayerFilter):
    def narrow(self, queryset: QuerySet[Any], player_ids: list[int]) -> QuerySet[Any]:
        return queryset.filter(played_by(player_ids))


class MeasureAdmin(LinkingAdmin):
    list_title = _("Audit trail")
    list_display = ["__str__", "player_link", "duel_link", "reason_given", "moderator", "made_at", "validity"]
    list_filter = ["kind", InForce]
    list_select_related = ["player", "moderator", "part_of"]
    player_fields, duel_field = ("player", "moderator"), "duel_id"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Measure]:
        assert request.user.pk
        return measures_seen_by(request.user.pk)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        links = {"player": "player_link", "duel_id": "duel_link", "tournament_id": "tournament_link"}
        links["group_id"] = "group_link"
        optional = [*links, "until", "old_name", "new_name", "undoes", "part_of"]
        filled = [links.get(name, name) for name in optional if getattr(obj, name)]
        return ["kind", *filled, "reason_given", "moderator", "made_at", "validity"]

    @admin.display(description=_("reason"))
    def reason_given(self, row: Measure) -> str:
        return (row.part_of or row).reason or "-"

    @admin.display(description=_("validity"))
    def validity(self, row: Measure) -> str:
        return row.status_label or "-"


class PlayerAdmin(ModerationAdmin):
    list_display = ["username", "strength", "date_joined", "status"]
    list_filter = ["is_active", "is_staff"]
    fields = ["username", "date_joined", "status"]
    search_help_text = _("The start of a player's name.")
    player_fields = ("pk",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return User.objects.filter(is_visitor=False).select_related("rating", "owner")

    @admin.display(description=_("Strength"))
    def strength(self, row: User) -> int | None:
        return None if row.is_bot else row.rating.strength

    @admin.display(description=_("status"))
    def status(self, row: User) -> str:
        if not row.is_active:
            return gettext("Deleted player") if row.deleted_at else gettext("Shut out by a moderator")
        if row.owner:
            return gettext("%(name)s's program") % {"name": row.owner}
        return gettext("moderator").capitalize() if row.is_staff else gettext("Player")


class DuelAdmin(ModerationAdmin):
    list_display = ["id", "host", "guest", "status", "kind_label", "opened_at"]
    list_filter = [_PlayedBy, "status", "rated", "annulled"]
    list_select_related = ["host", "guest"]
    ordering = ["-opened_at"]
    fields = ["host", "guest", "status", "kind_label", "clock", "opened_at", "ended_at"]
    player_fields, duel_field = ("host", "guest"), "pk"

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        # A visitor has no admin page for their field to link to.
        left_out = [seat.side for seat in obj.seats if seat.player and seat.player.is_visitor] if obj else []
        if obj and not kind_of(obj).has_clock:
            left_out.append("clock")
        return [name for name in self.fields if name not in left_out]

    @admin.display(description=_("Kind of duel"))
    def kind_label(self, row: Duel) -> str:
        kind = str(kind_of(row).label or (gettext("Rated") if row.rated else gettext("Casual")))
        return f"{kind}, {gettext('annulled')}" if row.annulled else kind


class ChallengeAdmin(ModerationAdmin):
    """Only a list, for judging a report of pestering. It shows no pending challenge's id, which is a link's secret."""

    list_display = ["sent_at", "challenger_link", "opponent_link", "is_link", "state", "duel_link"]
    list_display_links = None
    list_filter = ["state"]
    list_select_related = ["challenger", "opponent"]
    ordering = ["-sent_at"]
    search_help_text = _("The start of a player's name.")
    player_fields = ("challenger", "opponent", "challenger__owner")

    def get_urls(self) -> list[URLPattern]:
        return super().get_urls()[:1]

    @admin.display(description=_("challenger"))
    def challenger_link(self, row: Challenge) -> str:
        return link(row.challenger)

    @admin.display(description=_("opponent"))
    def opponent_link(self, row: Challenge) -> str:
        return link(row.opponent)

    @admin.display(description=_("duel"))
    def duel_link(self, row: Challenge) -> str:
        return link_to(Duel, row.pk if row.is_accepted else None)


class _SearchedByName(ModerationAdmin):
    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Any], search_term: str) -> tuple[Any, bool]:
        found, term = super().get_search_results(request, queryset, search_term)[0], search_term.strip()
        return found | queryset.filter(name__icontains=term) if term.isprintable() else found, False


class TournamentAdmin(_SearchedByName):
    list_display = ["name", "organiser", "status", "cancelled", "opened_at"]
    list_filter = ["status", "cancelled"]
    list_select_related = ["organiser"]
    fields = ["page", "organiser", "status", "cancelled", "rounds", "opened_at", "ended_at"]
    search_help_text = _("Part of its name, or the start of its organiser's.")
    player_fields = ("organiser",)

    @admin.display(description=_("name"))
    def page(self, row: Tournament) -> str:
        return format_html('<a href="{}">{}</a>', row.get_absolute_url(), row)


class GroupAdmin(_SearchedByName):
    """It does not show the group's link, with which a moderator could join uninvited."""

    list_display = ["name", "founder", "member_count", "is_closed", "founded_at"]
    list_filter = ["is_closed"]
    list_select_related = ["founder"]
    fields = ["name", "founder", "member_links", "time_zone", "is_closed", "founded_at"]
    search_help_text = _("Part of its name, or the start of its founder's.")
    player_fields = ("founder",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Group]:
        return with_member_counts(Group.objects.all())

    @admin.display(description=_("Members"))
    def member_count(self, row: Any) -> int:
        return row.members or 0

    @admin.display(description=_("Members"))
    def member_links(self, row: Group) -> str:
        members = [(link(each.player), f" ({gettext('Admin')})" if each.is_admin else "") for each in members_of(row)]
        return format_html_join(", ", "{}{}", members) or "-"
