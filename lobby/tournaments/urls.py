from django.urls import include, path

from lobby.tournaments.views import actions, exports, pages

_TOURNAMENT_ROUTES = [
    path("", pages.page, name="tournament"),
    path("projector/", pages.projector, name="tournament_projector"),
    path("rounds/<int:number>/", pages.one_round, name="tournament_round"),
    path("standings.csv", exports.spreadsheet, name="tournament_csv"),
    path("join/", actions.join, name="join_tournament"),
    path("pause/", actions.pause, name="pause_in_tournament"),
    path("leave/", actions.leave, name="leave_tournament"),
    path("start/", actions.start, name="start_round"),
    path("hold/", actions.hold, name="hold_round"),
    path("release/", actions.release, name="release_round"),
    path("end/", actions.end, name="end_tournament"),
    path("players/<int:player_id>/remove/", actions.set_removed, {"to": True}, name="remove_entrant"),
    path("players/<int:player_id>/readmit/", actions.set_removed, {"to": False}, name="readmit_entrant"),
]

urlpatterns = [
    path("tournaments/", pages.every_tournament, name="tournaments"),
    path("tournaments/new/", actions.new, name="new_tournament"),
    path("tournaments/new/length/", actions.length, name="tournament_length"),
    path("tournaments/<int:tournament_id>/", include(_TOURNAMENT_ROUTES)),
    path("duels/<slug:duel_id>/tournament/", pages.of_duel, name="tournament_of_duel"),
    path("duels/<slug:duel_id>/round/", pages.beside_result, name="round_of_duel"),
]
