from django.urls import include, path

from config.operations import probes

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
    path("healthz", probes.health),
    path("metrics", probes.metrics),
]
