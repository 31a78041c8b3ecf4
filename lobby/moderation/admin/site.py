"""The admin, with the site's own login and second factor in front of it."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from allauth.mfa.utils import is_mfa_enabled
from django.conf import settings
from django.contrib import admin, messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, URLResolver, include, path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from accounts.login.second_factor import require_code
from accounts.models import Measure, User
from duels.models import Duel
from lobby.groups.models import Group
from lobby.models import Challenge
from lobby.moderation.admin import lists, queues
from lobby.moderation.admin.evidence import waiting_for
from lobby.moderation.models import Appeal, Report, Suspicion
from lobby.tournaments.models import Tournament


class ModerationSite(admin.AdminSite):
    site_header = site_title = index_title = _("Moderation")
    index_template = "admin/queues.html"
    enable_nav_sidebar = False

    def admin_view(self, view: Any, cacheable: bool = False) -> Callable[..., HttpResponse]:  # type: ignore[override]
        @wraps(view)
        def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponse:
            if not isinstance(request.user, User):
                return redirect_to_login(request.get_full_path())
            if not self.has_permission(request):
                raise PermissionDenied
            if settings.REQUIRE_SECOND_FACTOR and not is_mfa_enabled(request.user):
                messages.info(request, _("On this site, moderators need a second factor."))
                return redirect("mfa_activate_totp")
            return require_code(request, request.user) or view(request, **kwargs)

        return never_cache(guarded)

    def get_urls(self) -> list[URLPattern | URLResolver]:
        """Leaves out Django's login and password pages, which have neither rate limits nor a second factor."""
        return [
            path("", self.admin_view(self.index), name="index"),
            path("login/", self.admin_view(lambda request: redirect("admin:index")), name="login"),
            path("jsi18n/", self.admin_view(self.i18n_javascript), name="jsi18n"),
            *(
                path(f"{model._meta.app_label}/{model._meta.model_name}/", include(pages.urls))
                for model, pages in self._registry.items()
            ),
        ]

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        return []  # The header already links to every list.

    def index(self, request: HttpRequest, extra_context: Any = None) -> Any:
        assert request.user.pk
        return super().index(request, waiting_for(request.user.pk))


site = ModerationSite()
site.register(Report, queues.ReportAdmin)
site.register(Suspicion, queues.SuspicionAdmin)
site.register(Appeal, queues.AppealAdmin)
site.register(User, lists.PlayerAdmin)
site.register(Duel, lists.DuelAdmin)
site.register(Challenge, lists.ChallengeAdmin)
site.register(Tournament, lists.TournamentAdmin)
site.register(Group, lists.GroupAdmin)
site.register(Measure, lists.MeasureAdmin)
