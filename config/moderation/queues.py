"""The cases that wait for a moderator: reports, and accounts worth a look."""

from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.models import Measure, Report, Suspicion, User
from config.moderation.evidence import dossiers, duel_file
from config.moderation.options import Option, on_duel, on_player
from config.moderation.pages import AboutAPlayer
from duels.models import Duel
from duels.selectors import played_by

Kind = Measure.Kind

_EXPLANATIONS = {
    Suspicion.Kind.PERFECT: _("Typically loses %(figure).1f points a card, over the last %(duels)d rated duels."),
    Suspicion.Kind.FORESIGHT: _(
        "Luck after unsound keeps is %(figure).1f deviations high, over %(duels)d rated duels."
    ),
    Suspicion.Kind.FEEDING: _("The loser threw away %(figure)d of their %(duels)d rated duels."),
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
    """Appears only after the link on a player's evidence. A search would also find those whom they reported."""

    title = _("player")
    parameter_name = "about"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        name = self.value()
        return [(name, name)] if name else []

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(player__in=User.objects.named(self.value() or ""))


class ReportAdmin(AboutAPlayer):
    list_display = ["__str__", "player_link", "duel_link", "reporter", "made_at"]
    list_filter = [About, Queue, "reason"]
    list_select_related = ["player", "reporter"]
    fields = ["reason", "details", "reporter", "made_at", "handled_with"]
    player_fields, duel_field = ("player", "reporter"), "duel_id"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Report]:
        """Without those about the moderator, which are for a colleague."""
        assert isinstance(request.user, User)
        me = request.user.pk
        mine = Duel.objects.filter(played_by([me]), pk=OuterRef("duel_id"))
        return Report.objects.exclude(player=me).exclude(Q(player=None) & Exists(mine))

    def get_ordering(self, request: HttpRequest) -> list[str]:
        return ["-pk" if Queue.parameter_name in request.GET else "pk"]  # the longest wait first

    def options(self, row: Report) -> Iterator[Option]:
        duel = Duel.objects.filter(pk=row.duel_id).first()
        for player in _accused(row, duel):
            yield from on_player(player)
        yield from on_duel(duel)
        if row.handled_with_id is None:
            yield Option(Kind.DISMISS, row)

    def evidence(self, row: Report) -> dict[str, Any]:
        duel = Duel.objects.filter(pk=row.duel_id).first()
        return {"players": dossiers(_accused(row, duel)), "duel": duel_file(row.duel_id)}


def _accused(report: Report, duel: Duel | None) -> list[User | None]:
    """A spectator's report names no player."""
    return [seat.player for seat in duel.seats] if duel and not report.player else [report.player]


class SuspicionAdmin(AboutAPlayer):
    list_display = ["__str__", "partner", "explanation", "noted_at"]
    list_filter = [Queue, "kind"]
    list_select_related = ["player", "partner"]
    ordering = ["-pk"]
    fields = ["kind", "explanation", "noted_at", "dismissed_at"]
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

    def evidence(self, row: Suspicion) -> dict[str, Any]:
        return {"players": dossiers([row.player, row.partner])}
