from django.urls import path

from lobby.daily import views

urlpatterns = [
    path("daily/", views.page, name="daily"),
    path("daily/panel/", views.panel, name="daily_panel"),
    path("daily/play/", views.play, name="play_daily"),
    path("daily/<slug:day>/", views.page, name="daily_date"),
    path("daily/<slug:day>/practice/", views.practise, name="practise_daily"),
    path("daily/<slug:day>/cards/<str:name>/", views.beside_mine, name="daily_card"),
    path("duels/<slug:duel_id>/place/", views.place, name="daily_place"),
    path("duels/<slug:duel_id>/ranking/", views.ranking_of_duel, name="daily_ranking"),
]
