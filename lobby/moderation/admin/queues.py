"""The cases that wait for a moderator: reports, and accounts worth a look."""

from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.models import Measure, User
from accounts.names import fold
from duels.models import Duel
from duels.models.seats import Side
from lobby.moderation.admin.evidence import about_players, dossiers, duel_file, reports_about, reports_seen_by
from lobby.moderation.admin.options import Option, on_duel, on_player, on_tournament
from lobby.moderation.admin.pages import AboutAPlayer
from lobby.moderation.models import Report, Suspicion
from lobby.moderation.permissions import accused_in
from lobby.tournaments.models import Tournament

Kind = Measure.Kind

_EXPLANATIONS = {
    Suspicion.Kind.PERFECT: _(
        "Typically loses %(figure).1f points a card, over the last %(duels)d rated or daily cards."
    ),
    Suspicion.Kind.FORESIGHT: _(
        "Luck after unsound keeps is %(figure).1f deviations high, over %(duels)d rated or daily cards."
    ),
    Suspicion.Kind.FEEDING: _("The loser threw away %(figure)d of their %(duels)d rated duels."),
    Suspicion.Kind.GIFTS: _("The opponent threw the card away in %(figure)d of their last %(duels)d rated wins."),
}


class Queue(admin.SimpleListFilter):
    """Shows the open cases, unless asked for those that are done."""

    title = _("status")
    parameter_name = "done"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("1", _("Dealt with")), ("all", _("All"))]

    def choices(self, changelist: Any) -> Any:
        waiting, *others = super().choices(changelist)
        return [{**waiting, "display": _("Waiting")}, *others]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        field = "handled_with" if queryset.model is Report else "dismissed_at"
        return queryset if self.value() == "all" else queryset.filter(**{f"{field}__isnull": not self.value()})


class About(admin.SimpleListFilter):
    """Appears only after the link on a player's evidence. A search would also find longer names."""

    title = _("player")
    parameter_name = "about"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        name = self.value()
        return [(name, name)] if name else []

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        name = self.value() or ""  # a deleted player's stand-in for a name works too
        found = User.objects.filter(name_key=fold(name)) if name.isprintable() else User.objects.none()
        return self.narrow(queryset, list(found.values_list("pk", flat=True)))

    def narrow(self, queryset: QuerySet[Any], player_ids: list[int]) -> QuerySet[Any]:
        return queryset.filter(pk__in=reports_about(player_ids))


class ReportAdmin(AboutAPlayer):
    list_display = ["__str__", "accused", "duel_link", "reporter", "made_at"]
    list_filter = [About, Queue, "reason"]
    list_select_related = ["player", "reporter"]
    fields = ["reason", "details", "reporter", "made_at", "handled_with"]
    player_fields, duel_field = ("player", "reporter"), "duel_id"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Report]:
        duel = Duel.objects.filter(pk=OuterRef("duel_id"))
        seated = {
            side.value: Subquery(
                duel.filter(**{f"{side}__deleted_at": None, f"{side}__is_bot": False}).values(f"{side}__username")
            )
            for side in Side
        }
        return reports_seen_by(request.user.pk).annotate(**seated)

    def concerning(self, player_ids: list[int]) -> Q:
        return super().concerning(player_ids) | about_players(player_ids)

    @admin.display(description=_("player"))
    def accused(self, row: Any) -> str:
        """A spectator's report is about both players."""
        return self.player_link(row) if row.player else ", ".join(filter(None, [row.host, row.guest])) or "-"

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        return ["tournament_link", *self.fields] if obj and obj.tournament_id else list(self.fields)

    def get_ordering(self, request: HttpRequest) -> list[str]:
        return ["-pk" if Queue.parameter_name in request.GET else "pk"]  # the longest wait first

    def options(self, row: Report) -> Iterator[Option]:
        duel = Duel.objects.filter(pk=row.duel_id).first()
        for player in accused_in(row):
            yield from on_player(player)
        yield from on_duel(duel)
        if row.tournament_id:
            yield from on_tournament(Tournament.objects.filter(pk=row.tournament_id).first())
        if row.handled_with_id is None:
            yield Option(Kind.DISMISS, row)

    def evidence(self, row: Report, moderator_id: int | None = None) -> dict[str, Any]:
        return {"players": dossiers(accused_in(row), moderator_id), "duel": duel_file(row.duel_id, moderator_id)}


class SuspicionAdmin(AboutAPlayer):
    list_display = ["__str__", "partner", "explanation", "noted_at"]
    list_filter = [Queue, "kind"]
    list_select_related = ["player", "partner"]
    ordering = ["-pk"]
    fields = ["kind", "explanation", "noted_at", "dismissed_at", "handled_with"]
    player_fields = ("player", "partner")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Suspicion]:
        return Suspicion.objects.exclude(player=request.user.pk).exclude(partner=request.user.pk)

    @admin.display(description=_("details"))
    def explanation(self, row: Suspicion) -> str:
        return _EXPLANATIONS[Suspicion.Kind(row.kind)] % {"figure": row.figure, "duels": row.duels}

    def options(self, row: Suspicion) -> Iterator[Option]:
        yield from (*on_player(row.player), *on_player(row.partner))
        if row.dismissed_at is None:
            yield Option(Kind.DISMISS, row)

    def evidence(self, row: Suspicion, moderator_id: int | None = None) -> dict[str, Any]:
        return {"players": dossiers(accused_in(row), moderator_id)}
