"""What all of the admin's lists and pages share: they only read, and a measure is a button that asks for a reason."""

import hashlib
from collections.abc import Iterator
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
from lobby.moderation import measures
from lobby.moderation.admin.forms import FORMS, MeasureForm
from lobby.moderation.admin.options import Option
from lobby.moderation.consequences import consequences_of, lock_those_concerned
from lobby.moderation.group import TAKE_MEASURES
from lobby.moderation.models import Report, Suspicion
from lobby.moderation.permissions import check_may_take
from lobby.tournaments.models import Tournament

MOST_COUNTED = 1000
MOST_NAMES = 100
FILTERS = "_changelist_filters"


class BoundedPaginator(Paginator):  # type: ignore[type-arg]
    """Counts no further than anybody pages, so that a long list is as quick as a short one."""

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
    paginator = BoundedPaginator
    search_fields = ["pk"]  # shows the box; `get_search_results` does the work
    search_help_text = _("The start of a player's name, or a duel's id.")
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False
    sortable_by = ()
    view_on_site = False
    player_fields: tuple[str, ...] = ()
    duel_field = ""
    list_title: "str | Promise" = ""

    def options(self, row: Any) -> Iterator[Option]:
        raise NotImplementedError

    def evidence(self, row: Any, moderator_id: int | None = None) -> dict[str, Any]:
        """The `players` and the `duel` to show under the row's own fields."""
        return {}

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        # Django would allow `?seed__startswith=`, which gives a secret away digit by digit.
        offered = {getattr(each, "parameter_name", f"{each}__exact") for each in self.list_filter}
        return lookup in offered and value.isprintable()

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Any], search_term: str) -> tuple[Any, bool]:
        term = search_term.strip()
        if not (term and term.isprintable()):
            return queryset.none() if term else queryset, False
        player_ids = _named_like(term)
        by_duel = Q((self.duel_field, term)) if self.duel_field else Q()
        return queryset.filter(self.concerning(player_ids) | by_duel), False

    def concerning(self, player_ids: list[int]) -> Q:
        return Q(*[(f"{field}__in", player_ids) for field in self.player_fields], _connector=Q.OR)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        title = self.list_title or str(self.opts.verbose_name_plural).capitalize()
        return super().changelist_view(request, {"title": title, "most": MOST_COUNTED})

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        moderator, row = request.user, context["original"]
        assert isinstance(moderator, User)
        context |= self.evidence(row, moderator.pk) | {"title": str(self.opts.verbose_name).capitalize()}
        context |= _ways_back(request)
        if moderator.has_perm(f"accounts.{TAKE_MEASURES}"):
            refusals = {option: why_not(check_may_take, moderator, *option) for option in self.options(row)}
            context["options"] = [option for option, refusal in refusals.items() if not refusal]
            context["out_of_reach"] = list(dict.fromkeys(str(refusal) for refusal in refusals.values() if refusal))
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
        option = next((each for each in self.options(row) if each.key == key), None)
        ways = _ways_back(request)
        to_the_case, to_the_list = f"../{ways['case_query']}", f"../../{ways['list_query']}"
        gone = _("That is no longer possible. This is how it stands.")
        if (why := why_not(check_may_take, moderator, *option) if option else gone) or not option:
            messages.error(request, str(why))
            return redirect(to_the_case)
        form = FORMS[option.kind](request.POST if request.method == "POST" else None)
        if form.is_valid():
            try:
                measure = _take(form, moderator, option, row, request.POST.get("shown"))
            except Refusal as refusal:
                form.add_error(None, str(refusal))
            else:
                messages.success(request, format_html("{} {}", _("Done, and noted in the audit trail:"), link(measure)))
                return redirect(to_the_list if option.kind == Measure.Kind.DISMISS else to_the_case)
        context = _description(moderator, option) | {"form": form, "option": option}
        context |= {"effect": form.effect_on(option.target), "back": to_the_case}
        return render(request, "admin/measure.html", self.admin_site.each_context(request) | context)


class AboutAPlayer(ModerationAdmin):
    @admin.display(description=_("player"))
    def player_link(self, row: Report | Measure | Suspicion) -> str:
        return link(row.player)

    @admin.display(description=_("duel"))
    def duel_link(self, row: Report | Measure) -> str:
        return link_to(Duel, row.duel_id)

    @admin.display(description=_("tournament"))
    def tournament_link(self, row: Report | Measure) -> str:
        return link(Tournament.objects.filter(pk=row.tournament_id or 0).first())


def _description(moderator: User, option: Option) -> dict[str, Any]:
    """What the form says about the target as it is now. `shown` is a digest of that, which the form sends back."""
    target = type(option.target)._default_manager.filter(pk=option.target.pk).first() or option.target
    title, consequences = f"{option.kind.label}: {target}", consequences_of(moderator, option.kind, target)
    shown = hashlib.sha256(ascii([title, consequences]).encode()).hexdigest()
    return {"title": title, "consequences": consequences, "shown": shown}


@retried_transaction
def _take(form: MeasureForm, moderator: User, option: Option, row: Model, shown: str | None) -> Measure:
    lock_those_concerned(moderator, option.target)
    if shown is not None and shown != _description(moderator, option)["shown"]:  # A script sends no digest.
        raise Refusal("changed", _("Nothing was done, because the consequences have changed. Read them again."))
    measure = form.take(moderator, option.target)
    if isinstance(row, Report | Suspicion):
        measures.settle_case(row, measure)
    return measure


def _ways_back(request: HttpRequest) -> dict[str, str]:
    """A list's link to a row carries its filters and search along, and the way back must have them too."""
    filters = request.GET.get(FILTERS, "")
    return {"case_query": filters and f"?{urlencode({FILTERS: filters})}", "list_query": filters and f"?{filters}"}


def _named_like(start: str) -> list[int]:
    """Also by a name that a moderator took away."""
    renames = Measure.objects.filter(old_name_key__startswith=fold(start), kind=Measure.Kind.RENAME, in_force=True)
    return [*User.objects.ids_beginning(fold(start)), *renames.values_list("player", flat=True)[:MOST_NAMES]]
