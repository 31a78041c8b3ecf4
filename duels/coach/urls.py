from django.urls import path
from django.views.generic import RedirectView

from duels.coach import views

urlpatterns = [
    path("training/", views.training_page, name="training"),
    path("training/habits/", RedirectView.as_view(pattern_name="training")),  # Players have bookmarked this address.
    path("duels/<slug:duel_id>/train/<int:number>/", views.train_mistake, name="train_mistake"),
    path("duels/<slug:duel_id>/coach/", views.panel, name="coach_panel"),
    path("duels/<slug:duel_id>/take-back/", views.take_back, name="take_back"),
]
