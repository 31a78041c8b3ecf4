from django.urls import path

from lobby import views

urlpatterns = [
    path("", views.lobby, name="lobby"),
    path("tables/", views.new_game, name="new_game"),
    path("duels/<slug:duel_id>/join/", views.join, name="join"),
]
