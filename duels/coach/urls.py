from django.urls import path

from duels.coach.views import practice, training

urlpatterns = [
    path("training/", training.next_position, name="training"),
    path("training/habits/", training.habits, name="habits"),
    path("duels/<slug:duel_id>/drill/<int:number>/", training.drill, name="drill"),
    path("duels/<slug:duel_id>/coach/", practice.panel, name="coach_panel"),
    path("duels/<slug:duel_id>/take-back/", practice.take_back, name="take_back"),
]
