from django.urls import path

from lobby.local import views

urlpatterns = [
    path("local/", views.start, name="local"),
    path("duels/<slug:duel_id>/pass/", views.pass_device, name="pass_device"),
    path("duels/<slug:duel_id>/again/", views.play_again, name="local_again"),
    path("duels/<slug:duel_id>/discard/", views.discard, name="local_discard"),
    path("duels/<slug:duel_id>/running-score/", views.running_score, name="local_score"),
]
