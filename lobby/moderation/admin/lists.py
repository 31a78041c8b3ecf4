"""The audit trail, players, duels and tournaments.

None shows a seed or a move: a duel is watched at its table, as anybody would.
"""

from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import Measure, User
from duels.kinds import kind_of
from duels.models import Duel
from duels.selectors.duels import played_by
from lobby.moderation.admin.evidence import about_players, dossiers, duel_file, measures_seen_by
from lobby.moderation.admin.options import Option, on_duel, on_player, on_tournament
from lobby.moderation.admin.pages import AboutAPlayer, ModerationAdmin
from lobby.moderation.admin.queues import About
from lobby.tournaments.models import Tournament


class InForce(admin.SimpleListFilter):
    title = _("validity")
    parameter_name = "in_force"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("1", _("in force"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(in_force=True) if self.value() else queryset


class _PlayedBy(About):
    def narrow(self, queryset: QuerySet[Any], player_ids: list[int]) -> QuerySet[Any]:
        return queryset.filter(played_by(player_ids))


class MeasureAdmin(AboutAPlayer):
    list_title = _("Audit trail")
    list_display = ["__str__", "player_link", "duel_link", "reason", "moderator", "made_at", "standing"]
    list_filter = ["kind", InForce]
    list_select_related = ["player", "moderator"]
    ordering = ["-pk"]
    player_fields, duel_field = ("player", "moderator"), "duel_id"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Measure]:
        return measures_seen_by(request.user.pk).order_by("-pk")

    def concerning(self, player_ids: list[int]) -> Q:
        return super().concerning(player_ids) | about_players(player_ids)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        sometimes = {"player": "player_link", "duel_id": "duel_link", "tournament_id": "tournament_link"} | {
            name: name for name in ("until", "old_name", "new_name", "undoes")
        }
        filled = [shown for name, shown in sometimes.items() if getattr(obj, name)]
        return ["kind", *filled, "reason", "moderator", "made_at", "standing"]

    @admin.display(description=_("validity"))
    def standing(self, row: Measure) -> str:
        return row.standing or "-"

    def options(self, row: Measure) -> Iterator[Option]:
        if row.in_force:
            yield Option(Measure.Kind.UNDO, row)


class PlayerAdmin(ModerationAdmin):
    list_display = ["username", "strength", "date_joined", "standing"]
    list_filter = ["is_active", "is_staff"]
    ordering = ["-pk"]
    fields = ["username", "date_joined", "standing"]
    search_help_text = _("The start of a player's name.")
    player_fields = ("pk",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return User.objects.filter(is_visitor=False).select_related("rating").order_by("-pk")

    @admin.display(description=_("Strength"))
    def strength(self, row: User) -> int:
        return row.rating.strength

    @admin.display(description=_("status"))
    def standing(self, row: User) -> str:
        if not row.is_active:
            return gettext("Deleted player") if row.deleted_at else gettext("Shut out by a moderator")
        return gettext("moderator").capitalize() if row.is_staff else gettext("Player")

    def options(self, row: User) -> Iterator[Option]:
        return on_player(row)

    def evidence(self, row: User, moderator_id: int | None = None) -> dict[str, Any]:
        return {"players": dossiers([row], moderator_id)}


class DuelAdmin(ModerationAdmin):
    list_display = ["id", "host", "guest", "status", "stakes", "opened_at"]
    list_filter = [_PlayedBy, "status", "rated", "annulled"]
    list_select_related = ["host", "guest"]
    ordering = ["-opened_at"]
    fields = ["host", "guest", "status", "stakes", "clock", "opened_at", "ended_at"]
    player_fields, duel_field = ("host", "guest"), "pk"

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        has_no_page = obj and obj.host and obj.host.is_visitor  # to link to; the evidence names them
        return [name for name in self.fields if not (name == "host" and has_no_page)]

    @admin.display(description=_("Kind of duel"))
    def stakes(self, row: Duel) -> str:
        kind = str(kind_of(row).label or (gettext("Rated") if row.rated else gettext("Casual")))
        return f"{kind}, {gettext('annulled')}" if row.annulled else kind

    def options(self, row: Duel) -> Iterator[Option]:
        return on_duel(row)

    def evidence(self, row: Duel, moderator_id: int | None = None) -> dict[str, Any]:
        return {"duel": duel_file(row.pk, moderator_id)}


class TournamentAdmin(ModerationAdmin):
    list_display = ["name", "organiser", "status", "cancelled", "opened_at"]
    list_filter = ["status", "cancelled"]
    list_select_related = ["organiser"]
    ordering = ["-pk"]
    fields = ["page", "organiser", "status", "cancelled", "rounds", "opened_at", "ended_at"]
    search_help_text = _("Part of its name, or the start of its organiser's.")
    player_fields = ("organiser",)

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Any], search_term: str) -> tuple[Any, bool]:
        found, term = super().get_search_results(request, queryset, search_term)[0], search_term.strip()
        return found | queryset.filter(name__icontains=term) if term.isprintable() else found, False

    @admin.display(description=_("name"))
    def page(self, row: Tournament) -> str:
        return format_html('<a href="{}">{}</a>', row.get_absolute_url(), row)

    def options(self, row: Tournament) -> Iterator[Option]:
        return on_tournament(row)

    def evidence(self, row: Tournament, moderator_id: int | None = None) -> dict[str, Any]:
        return {"players": dossiers([row.organiser], moderator_id)}
