from django.urls import include, path

from config import home_screen, my_data
from config.moderation import reports
from config.moderation.site import site
from config.operations import probes

urlpatterns = [
    path("", include("lobby.urls")),
    path("", include("duels.urls")),
    path("", include("accounts.urls")),
    path("account/data/", my_data.start_download, name="my_data"),
    path("account/data.json", my_data.download, name="download_data"),
    path("account/delete/", my_data.delete_account, name="delete_account"),
    path("players/<str:name>/report/", reports.report_player, name="report_player"),
    path("duels/<slug:duel_id>/report/", reports.report_duel, name="report_duel"),
    path("accounts/", include("allauth.urls")),
    path("admin/", site.urls),
    path("manifest.webmanifest", home_screen.manifest, name="manifest"),
    path("healthz", probes.health),
    path("metrics", probes.metrics),
]
