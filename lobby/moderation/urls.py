from django.urls import path

from lobby.moderation import views
from lobby.moderation.admin.site import site

urlpatterns = [
    path("players/<str:name>/report/", views.report_player, name="report_player"),
    path("duels/<slug:duel_id>/report/", views.report_duel, name="report_duel"),
    path("tournaments/<int:tournament_id>/report/", views.report_tournament, name="report_tournament"),
    path("groups/<int:group_id>/report/", views.report_group, name="report_group"),
    path("admin/", site.urls),
]
