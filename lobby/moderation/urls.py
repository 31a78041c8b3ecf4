from django.urls import path

from lobby.moderation.admin.site import site
from lobby.moderation.views import appeals, reports

urlpatterns = [
    path("players/<str:name>/report/", reports.report_player, name="report_player"),
    path("duels/<slug:duel_id>/report/", reports.report_duel, name="report_duel"),
    path("tournaments/<int:tournament_id>/report/", reports.report_tournament, name="report_tournament"),
    path("groups/<int:group_id>/report/", reports.report_group, name="report_group"),
    path("appeals/<int:measure_id>/", appeals.appeal, name="appeal"),
    path("admin/", site.urls),
]
