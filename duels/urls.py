from django.urls import path

from duels.views import api, fairness, players, replay, retry, rules, table

urlpatterns = [
    path("duels/<slug:duel_id>/", table.duel, name="duel"),
    path("duels/<slug:duel_id>/record.json", table.record, name="record"),
    path("duels/<slug:duel_id>/leave/", table.leave, name="leave"),
    path("duels/<slug:duel_id>/give-up/", table.give_up, name="give_up"),
    path("duels/<slug:duel_id>/replay/", replay.replay, name="replay"),
    path("duels/<slug:duel_id>/retry/<slug:side>/<int:number>/", retry.retry, name="retry"),
    path("rules/", rules.rules, name="rules"),
    path("fairness/", fairness.fairness, name="fairness"),
    path("players/<str:name>/", players.profile, name="profile"),
    path("players/<str:name>/duels/", players.history, name="history"),
    path("api/players/<str:name>/", api.player),
    path("api/players/<str:name>/duels/", api.duels),
    path("api/leaderboard/", api.leaderboard),
]
