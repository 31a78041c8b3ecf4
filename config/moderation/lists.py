"""The admin's five lists. None shows a seed or a move: a duel is watched at its table, as anybody would."""

from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.models import Measure, Report, Suspicion, User
from accounts.sanctions import sanctions_of
from config.moderation.evidence import dossiers, duel_file
from config.moderation.pages import ModerationAdmin, Option, link, link_to
from duels.models import Duel, Status

Kind = Measure.Kind

_EXPLANATIONS = {
    Suspicion.Kind.PERFECT: _("Typically loses %(figure).1f points a card, over the last %(duels)d rated duels."),
    Suspicion.Kind.FORESIGHT: _(
        "Luck after unsound keeps is %(figure).1f deviations high, over %(duels)d rated duels."
    ),
    Suspicion.Kind.FEEDING: _("The loser threw away %(figure)d of their %(duels)d rated duels."),
}


def on_player(player: User | None) -> Iterator[Option]:
    if player and not (player.is_bot or player.deleted_at):
        sanctions = list(sanctions_of(player.pk))
        is_banned = any(each.kind == Kind.BAN for each in sanctions)
        kinds = [Kind.WARN, Kind.RENAME] if is_banned else [Kind.WARN, Kind.RENAME, Kind.SUSPEND, Kind.BAN]
        yield from (Option(kind, player) for kind in kinds)
        yield from (Option(Kind.UNDO, each) for each in sanctions)


def on_duel(duel: Duel | None) -> Iterator[Option]:
    if duel and duel.is_live:
        yield Option(Kind.CLOSE, duel)
    elif duel and duel.status == Status.FINISHED and not duel.annulled:
        yield Option(Kind.ANNUL, duel)


class Queue(admin.SimpleListFilter):
    """Shows the open cases, unless asked for those that are done."""

    title = _("status")
    parameter_name = "done"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("1", _("Dealt with"))]

    def choices(self, changelist: Any) -> Any:
        waiting, *others = super().choices(changelist)
        return [{**waiting, "display": _("Waiting")}, *others]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        field = "handled_with" if queryset.model is Report else "dismissed_at"
        return queryset.filter(**{f"{field}__isnull": not self.value()})


class AboutAPlayer(ModerationAdmin):
    @admin.display(description=_("player"))
    def player_link(self, row: Report | Measure | Suspicion) -> str:
        return link(row.player)

    @admin.display(description=_("duel"))
    def duel_link(self, row: Report | Measure) -> str:
        return link_to(Duel, row.duel_id)


class ReportAdmin(AboutAPlayer):
    list_display = ["__str__", "player_link", "duel_link", "reporter", "made_at"]
    list_filter = [Queue, "reason"]
    list_select_related = ["player", "reporter"]
    fields = ["reason", "details", "reporter", "made_at", "handled_with"]
    player_fields, duel_field = ("player", "reporter"), "duel_id"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Report]:
        """Without those about the moderator, which are for a colleague."""
        me = request.user.pk
        mine = Duel.objects.filter(Q(host=me) | Q(guest=me), pk=OuterRef("duel_id"))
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


class MeasureAdmin(AboutAPlayer):
    list_display = ["__str__", "player_link", "duel_link", "reason", "moderator", "made_at", "standing"]
    list_filter = ["kind", "in_force"]
    list_select_related = ["player", "moderator"]
    ordering = ["-pk"]
    player_fields, duel_field = ("player", "moderator"), "duel_id"

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        sometimes = {"player": "player_link", "duel_id": "duel_link"} | {
            name: name for name in ("until", "old_name", "undoes")
        }
        filled = [shown for name, shown in sometimes.items() if getattr(obj, name)]
        return ["kind", *filled, "reason", "moderator", "made_at", "standing"]

    @admin.display(description=_("validity"))
    def standing(self, row: Measure) -> str:
        return row.standing

    def options(self, row: Measure) -> Iterator[Option]:
        if row.in_force:
            yield Option(Kind.UNDO, row)


class PlayerAdmin(ModerationAdmin):
    list_display = ["username", "strength", "date_joined", "is_active", "is_staff"]
    list_filter = ["is_active", "is_staff"]
    ordering = ["-pk"]
    fields = ["username", "date_joined", "is_active", "is_staff"]
    search_help_text = _("The start of a player's name.")
    player_fields = ("pk",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return User.objects.select_related("rating").order_by("-pk")

    @admin.display(description=_("Strength"))
    def strength(self, row: User) -> int:
        return row.rating.strength

    def options(self, row: User) -> Iterator[Option]:
        return on_player(row)

    def evidence(self, row: User) -> dict[str, Any]:
        return {"players": dossiers([row])}


class DuelAdmin(ModerationAdmin):
    list_display = ["id", "host", "guest", "status", "rated", "annulled", "opened_at"]
    list_filter = ["status", "rated", "annulled"]
    list_select_related = ["host", "guest"]
    ordering = ["-opened_at"]
    fields = ["host", "guest", "status", "rated", "clock", "annulled", "opened_at", "ended_at"]
    player_fields, duel_field = ("host", "guest"), "pk"

    def options(self, row: Duel) -> Iterator[Option]:
        return on_duel(row)

    def evidence(self, row: Duel) -> dict[str, Any]:
        return {"duel": duel_file(row.pk)}
