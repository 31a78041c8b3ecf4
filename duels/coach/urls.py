from django.urls import path

from duels.coach import views

urlpatterns = [
    path("training/", views.next_position, name="training"),
    path("training/habits/", views.habits, name="habits"),
    path("duels/<slug:duel_id>/drill/<int:number>/", views.drill, name="drill"),
    path("duels/<slug:duel_id>/coach/", views.panel, name="coach_panel"),
    path("duels/<slug:duel_id>/take-back/", views.take_back, name="take_back"),
]
