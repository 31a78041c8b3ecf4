"""The cases that wait for a moderator: reports, accounts worth a look, and appeals."""

from typing import Any

from django.contrib import admin
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.names import fold
from duels.models import Duel, Side
from lobby.groups.models import Group
from lobby.moderation.admin.evidence import appeals_seen_by, reports_about, reports_seen_by, suspicions_seen_by
from lobby.moderation.admin.pages import LinkingAdmin, ModerationAdmin, link, link_to
from lobby.moderation.models import Appeal, Report, Suspicion

_EXPLANATIONS = {
    Suspicion.Kind.COPYING: _(
        "Made the best move in %(figure).0f%% of the close calls, over %(duels)d rated, tournament or daily cards."
    ),
    Suspicion.Kind.LOW_START: _(
        "Started at strength %(figure).0f, and then played %(duels)d rated cards far above it."
    ),
    Suspicion.Kind.PERFECT: _(
        "Typically loses %(figure).1f points a card, over the last %(duels)d rated or daily cards."
    ),
    Suspicion.Kind.FORESIGHT: _(
        "Luck after unsound keeps is %(figure).1f deviations high, over %(duels)d rated, tournament or daily cards."
    ),
    Suspicion.Kind.FEEDING: _("The loser threw away %(figure)d of their %(duels)d rated duels."),
    Suspicion.Kind.GIFTS: _("The opponent threw the card away in %(figure)d of their last %(duels)d rated wins."),
}


class StatusFilter(admin.SimpleListFilter):
    """Shows the open cases, unless asked for those that are done."""

    title = _("status")
    parameter_name = "done"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("1", _("Dealt with")), ("all", _("All"))]

    def choices(self, changelist: Any) -> Any:
        waiting, *others = super().choices(changelist)
        return [{**waiting, "display": _("Waiting")}, *others]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        field = "dismissed_at" if queryset.model is Suspicion else "handled_with"
        return queryset if self.value() == "all" else queryset.filter(**{f"{field}__isnull": not self.value()})


class PlayerFilter(admin.SimpleListFilter):
    """Filters by exact name, unlike the search. It appears only after following a link in a player's evidence."""

    title = _("player")
    parameter_name = "about"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        name = self.value()
        return [(name, name)] if name else []

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        name = self.value() or ""  # This may also be the placeholder name of a deleted player.
        found = User.objects.filter(name_key=fold(name)) if name.isprintable() else User.objects.none()
        return self.narrow(queryset, list(found.values_list("pk", flat=True)))

    def narrow(self, queryset: QuerySet[Any], player_ids: list[int]) -> QuerySet[Any]:
        return queryset.filter(pk__in=reports_about(player_ids))


class _OldestFirst(ModerationAdmin):
    def get_ordering(self, request: HttpRequest) -> list[str]:
        """The longest wait comes first, except in a list of the cases that are done."""
        return ["-pk" if StatusFilter.parameter_name in request.GET else "pk"]


class ReportAdmin(_OldestFirst, LinkingAdmin):
    list_display = ["__str__", "accused", "duel_link", "reporter", "made_at"]
    list_filter = [PlayerFilter, StatusFilter, "reason"]
    list_select_related = ["player", "reporter"]
    fields = ["reason", "details", "reporter", "made_at", "handled_with"]
    player_fields, duel_field = ("player", "reporter"), "duel_id"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Report]:
        duel = Duel.objects.filter(pk=OuterRef("duel_id"))
        seated = {
            side.value: Subquery(
                duel.filter(**{f"{side}__deleted_at": None})
                .exclude(**{f"{side}__is_bot": True, f"{side}__owner": None})
                .values(f"{side}__username")
            )
            for side in Side
        }
        assert request.user.pk
        group_name = Subquery(Group.objects.filter(pk=OuterRef("group_id")).values("name"))
        return reports_seen_by(request.user.pk).annotate(**seated, group_name=group_name)

    @admin.display(description=_("player"))
    def accused(self, row: Any) -> str:
        """A spectator's report is about both players."""
        if row.group_id and not row.player:
            return format_html("{}: {}", _("group"), link_to(Group, row.group_name and row.group_id, row.group_name))
        return self.player_link(row) if row.player else ", ".join(filter(None, [row.host, row.guest])) or "-"

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        if obj and obj.group_id:
            return ["group_link", "reported_name", *self.fields]
        if obj and obj.reported_name:
            return ["reported_name", *self.fields]
        return ["tournament_link", *self.fields] if obj and obj.tournament_id else list(self.fields)


class SuspicionAdmin(ModerationAdmin):
    list_display = ["__str__", "partner", "explanation", "noted_at"]
    list_filter = [StatusFilter, "kind"]
    list_select_related = ["player", "partner"]
    fields = ["kind", "explanation", "noted_at", "dismissed_at", "handled_with"]
    player_fields = ("player", "partner")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Suspicion]:
        assert request.user.pk
        return suspicions_seen_by(request.user.pk)

    @admin.display(description=_("details"))
    def explanation(self, row: Suspicion) -> str:
        return _EXPLANATIONS[Suspicion.Kind(row.kind)] % {"figure": row.figure, "duels": row.duels}


class AppealAdmin(_OldestFirst):
    list_display = ["__str__", "measure_link", "made_at"]
    list_filter = [StatusFilter]
    list_select_related = ["player", "measure"]
    fields = ["measure_link", "taken_by", "reason_given", "text", "made_at", "handled_with"]
    search_help_text = _("The start of a player's name.")
    player_fields = ("player",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Appeal]:
        assert request.user.pk
        return appeals_seen_by(request.user.pk)

    @admin.display(description=_("measure"))
    def measure_link(self, row: Appeal) -> str:
        return format_html("{} ({})", link(row.measure), row.measure.status_label)

    @admin.display(description=_("moderator"))
    def taken_by(self, row: Appeal) -> str:
        return str(row.measure.moderator)

    @admin.display(description=_("reason"))
    def reason_given(self, row: Appeal) -> str:
        return row.measure.reason
