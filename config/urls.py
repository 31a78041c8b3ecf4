from django.urls import include, path

from config.api import views
from config.api.root import api
from config.operations import probes

for routes in [
    "lobby.api.events",
    "lobby.api.challenges",
    "duels.api.playing",
    "duels.api.players",
    "duels.coach.api",
    "lobby.daily.api",
    "lobby.tournaments.api",
]:
    api.add_router("", f"{routes}.router")

urlpatterns = [
    path("", include("accounts.urls")),
    path("", include("duels.urls")),
    path("", include("duels.coach.urls")),
    path("", include("lobby.urls")),
    path("", include("lobby.daily.urls")),
    path("", include("lobby.tournaments.urls")),
    path("", include("lobby.groups.urls")),
    path("", include("lobby.local.urls")),
    path("", include("lobby.people.urls")),
    path("", include("lobby.moderation.urls")),
    path("", include("lobby.public.urls")),
    path("api/docs/", views.docs, name="api_docs"),
    path("api/", api.urls),
    path("healthz", probes.health),
    path("metrics", probes.metrics),
]
