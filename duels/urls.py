from django.urls import path

from duels.views import table

urlpatterns = [
    path("duels/<slug:duel_id>/", table.duel, name="duel"),
    path("duels/<slug:duel_id>/record.json", table.record, name="record"),
    path("duels/<slug:duel_id>/leave/", table.leave, name="leave"),
    path("duels/<slug:duel_id>/give-up/", table.give_up, name="give_up"),
]
