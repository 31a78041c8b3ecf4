from django.urls import include, path
from django.utils.module_loading import module_has_submodule

from accounts.features import wired_apps
from config import home_screen
from config.moderation import reports
from config.moderation.site import site
from config.operations import probes

_WITH_PAGES = [app for app in wired_apps() if app.name != "config" and module_has_submodule(app.module, "urls")]

urlpatterns = [
    *(path("", include(f"{app.name}.urls")) for app in _WITH_PAGES),
    path("players/<str:name>/report/", reports.report_player, name="report_player"),
    path("duels/<slug:duel_id>/report/", reports.report_duel, name="report_duel"),
    path("tournaments/<int:tournament_id>/report/", reports.report_tournament, name="report_tournament"),
    path("accounts/", include("allauth.urls")),
    path("admin/", site.urls),
    path("manifest.webmanifest", home_screen.manifest, name="manifest"),
    path("service-worker.js", home_screen.service_worker, name="service_worker"),
    path("offline/", home_screen.offline, name="offline"),
    path("healthz", probes.health),
    path("metrics", probes.metrics),
]
