from django.urls import path

from duels.views import fairness, leaderboard, players, previews, replay, retry, rules, table

urlpatterns = [
    path("duels/<slug:duel_id>/", table.duel, name="duel"),
    path("duels/<slug:duel_id>/record.json", table.record, name="record"),
    path("duels/<slug:duel_id>/chance/", table.chance, name="chance"),
    path("duels/<slug:duel_id>/leave/", table.leave, name="leave"),
    path("duels/<slug:duel_id>/give-up/", table.give_up, name="give_up"),
    path("duels/<slug:duel_id>/replay/", replay.replay, name="replay"),
    path("duels/<slug:duel_id>/verdict/", replay.skill_or_luck, name="verdict"),
    path("duels/<slug:duel_id>/score/", players.running_score, name="running_score"),
    path("duels/<slug:duel_id>/preview.png", previews.duel, name="duel_preview"),
    path("duels/<slug:duel_id>/retry/<slug:side>/<int:number>/", retry.retry, name="retry"),
    path("leaderboard/", leaderboard.by_strength, name="leaderboard"),
    path("leaderboard/wins/", leaderboard.by_wins, name="most_wins"),
    path("leaderboard/accuracy/", leaderboard.by_accuracy, name="most_accurate"),
    path("rules/", rules.rules, name="rules"),
    path("fairness/", fairness.fairness, name="fairness"),
    path("players/<str:name>/", players.profile, name="profile"),
    path("players/<str:name>/duels/", players.history, name="history"),
    path("players/<str:name>/preview.png", previews.player, name="player_preview"),
    path("preview.png", previews.site, name="site_preview"),
]
