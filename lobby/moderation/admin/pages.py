"""The base of every model's admin. Rows are read-only, and each measure is a button that leads to a form."""

import hashlib
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Model, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path, reverse
from django.utils.functional import Promise, cached_property
from django.utils.html import format_html
from django.utils.http import urlencode
from django.utils.translation import gettext_lazy as _

from accounts.models import Measure, User
from accounts.names import fold
from config.db.transactions import retried_transaction
from config.web.refusals import Refusal, why_not
from duels.models import Duel
from lobby.groups.models import Group
from lobby.moderation import measures
from lobby.moderation.admin.buttons import Button, buttons_for
from lobby.moderation.admin.evidence import about_players, evidence_for
from lobby.moderation.admin.forms import FORMS, MeasureForm
from lobby.moderation.consequences import consequences_of, lock_affected
from lobby.moderation.group import TAKE_MEASURES
from lobby.moderation.models import Report, Suspicion
from lobby.moderation.permissions import check_may_take
from lobby.tournaments.models import Tournament

MOST_COUNTED = 1000
MOST_NAMES = 100
FILTERS = "_changelist_filters"


class BoundedPaginator(Paginator):  # type: ignore[type-arg]
    """Stops counting at `MOST_COUNTED` rows, so that a long list is as quick as a short one."""

    @cached_property
    def count(self) -> int:
        rows: Any = self.object_list
        return int(rows.order_by().values("pk")[:MOST_COUNTED].count())


def link_to(model: type[Model], pk: object, words: object = None) -> str:
    if not pk:
        return "-"
    page = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_change", args=[pk])
    return format_html('<a href="{}">{}</a>', page, words or pk)


def link(row: Model | None) -> str:
    return link_to(type(row), row.pk, row) if row else "-"


class ModerationAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    actions = None
    change_form_template = "admin/case.html"
    change_list_template = "admin/list.html"
    list_per_page = 50
    list_max_show_all = 0
    ordering = ["-pk"]
    paginator = BoundedPaginator
    search_fields = ["pk"]  # This only makes Django show the search box. `get_search_results` does the search.
    search_help_text = _("The start of a player's name, or a duel's id.")
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False
    sortable_by = ()
    view_on_site = False
    player_fields: tuple[str, ...] = ()  # searched by a player's name
    duel_field = ""  # searched by a duel's id
    list_title: "str | Promise" = ""

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    has_add_permission = has_delete_permission = has_change_permission

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        # Django would allow `?seed__startswith=`, which gives a secret away digit by digit.
        offered = {getattr(each, "parameter_name", f"{each}__exact") for each in self.list_filter}
        return lookup in offered and value.isprintable()

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Any], search_term: str) -> tuple[Any, bool]:
        term = search_term.strip()
        if not (term and term.isprintable()):
            return queryset.none() if term else queryset, False
        player_ids = _players_starting_with(term)
        by_duel = Q((self.duel_field, term)) if self.duel_field else Q()
        return queryset.filter(self.search_filter(player_ids) | by_duel), False

    def search_filter(self, player_ids: list[int]) -> Q:
        return Q(*[(f"{field}__in", player_ids) for field in self.player_fields], _connector=Q.OR)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        title = self.list_title or str(self.opts.verbose_name_plural).capitalize()
        return super().changelist_view(request, {"title": title, "most": MOST_COUNTED})

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        moderator, row = request.user, context["original"]
        assert isinstance(moderator, User)
        context |= evidence_for(row, moderator.pk) | {"title": str(self.opts.verbose_name).capitalize()}
        context |= _back_queries(request)
        if moderator.has_perm(f"accounts.{TAKE_MEASURES}"):
            refusals = {button: why_not(check_may_take, moderator, *button) for button in buttons_for(row)}
            context["buttons"] = [button for button, refusal in refusals.items() if not refusal]
            context["refusals"] = list(dict.fromkeys(str(refusal) for refusal in refusals.values() if refusal))
        return super().render_change_form(request, context, *args, **kwargs)

    def get_urls(self) -> list[URLPattern]:
        name = f"{self.opts.app_label}_{self.opts.model_name}"
        return [
            path("", self.admin_site.admin_view(self.changelist_view), name=f"{name}_changelist"),
            path("<slug:object_id>/", self.admin_site.admin_view(self.change_view), name=f"{name}_change"),
            path("<slug:object_id>/<slug:key>/", self.admin_site.admin_view(self.measure_view)),
        ]

    def measure_view(self, request: HttpRequest, object_id: str, key: str) -> HttpResponse:
        moderator, row = request.user, self.get_object(request, object_id)
        if not (isinstance(moderator, User) and moderator.has_perm(f"accounts.{TAKE_MEASURES}")):
            raise PermissionDenied
        if row is None:
            raise Http404
        button = next((each for each in buttons_for(row) if each.key == key), None)
        queries = _back_queries(request)
        to_the_case, to_the_list = f"../{queries['case_query']}", f"../../{queries['list_query']}"
        gone = _("That is no longer possible. This is how it stands.")
        if (why := why_not(check_may_take, moderator, *button) if button else gone) or not button:
            messages.error(request, str(why))
            return redirect(to_the_case)
        data = request.POST if request.method == "POST" else None
        form = FORMS[button.kind](data, initial={"is_for_cheating": _is_about_cheating(row)})
        if form.is_valid():
            try:
                measure = _take(form, moderator, button, row, request.POST.get("shown"))
            except Refusal as refusal:
                form.add_error(None, str(refusal))
            else:
                messages.success(request, format_html("{} {}", _("Done, and noted in the audit trail:"), link(measure)))
                return redirect(to_the_list if button.kind == Measure.Kind.DISMISS else to_the_case)
        context = _description(moderator, button) | {"form": form, "button": button}
        context |= {"effect": form.effect_on(button.target), "back": to_the_case}
        return render(request, "admin/measure.html", self.admin_site.each_context(request) | context)


class LinkingAdmin(ModerationAdmin):
    """For reports and measures, which refer to a player, a duel, a tournament or a group."""

    def search_filter(self, player_ids: list[int]) -> Q:
        return super().search_filter(player_ids) | about_players(player_ids)

    @admin.display(description=_("player"))
    def player_link(self, row: Report | Measure) -> str:
        return link(row.player)

    @admin.display(description=_("duel"))
    def duel_link(self, row: Report | Measure) -> str:
        return link_to(Duel, row.duel_id)

    @admin.display(description=_("tournament"))
    def tournament_link(self, row: Report | Measure) -> str:
        return link(Tournament.objects.filter(pk=row.tournament_id or 0).first())

    @admin.display(description=_("group"))
    def group_link(self, row: Report | Measure) -> str:
        return link(Group.objects.filter(pk=row.group_id or 0).first())


def _is_about_cheating(row: Model) -> bool:
    reasons = (Report.Reason.CHEATING, Report.Reason.FIXING)
    return isinstance(row, Suspicion) or (isinstance(row, Report) and row.reason in reasons)


def _description(moderator: User, button: Button) -> dict[str, Any]:
    """What the form says about the target. The form sends back the digest `shown`, so that a change is noticed."""
    target = type(button.target)._default_manager.filter(pk=button.target.pk).first() or button.target
    title, consequences = f"{button.kind.label}: {target}", consequences_of(moderator, button.kind, target)
    shown = hashlib.sha256(ascii([title, consequences]).encode()).hexdigest()
    return {"title": title, "consequences": consequences, "shown": shown}


@retried_transaction
def _take(form: MeasureForm, moderator: User, button: Button, row: Model, shown: str | None) -> Measure:
    lock_affected(moderator, button.target)
    if shown is not None and shown != _description(moderator, button)["shown"]:  # A script sends no digest.
        raise Refusal("changed", _("Nothing was done, because the consequences have changed. Read them again."))
    measure = form.take(moderator, button.target)
    if isinstance(row, Report | Suspicion):
        measures.settle_case(row, measure)
    return measure


def _back_queries(request: HttpRequest) -> dict[str, str]:
    """The query strings that keep a list's filters and search, for the links back to the case and to the list."""
    filters = request.GET.get(FILTERS, "")
    return {"case_query": filters and f"?{urlencode({FILTERS: filters})}", "list_query": filters and f"?{filters}"}


def _players_starting_with(start: str) -> list[int]:
    """The ids of the players whose name starts with this text, or did so before a moderator renamed them."""
    renames = Measure.objects.filter(old_name_key__startswith=fold(start), kind=Measure.Kind.RENAME, in_force=True)
    return [*User.objects.ids_beginning(fold(start)), *renames.values_list("player", flat=True)[:MOST_NAMES]]
