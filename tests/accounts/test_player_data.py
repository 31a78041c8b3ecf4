from django.apps import apps
from django.db import models
from django.test.utils import isolate_apps

from accounts.models import User
from accounts.players.data import every_apps_data


def unaccounted_for(some_models):
    known = {each.model for each in every_apps_data() if each.erase or each.kept_because}
    about_players = [
        model for model in some_models if any(f.related_model is User for f in model._meta.get_fields() if f.concrete)
    ]
    return [model.__name__ for model in about_players if model not in known]


def test_every_model_that_refers_to_a_player_is_erased_or_says_why_not():
    assert unaccounted_for(apps.get_models()) == [], "give it a PlayerData with `erase`, in its player_data.py"


@isolate_apps("lobby")
def test_that_check_sees_a_forgotten_model():
    fields = {"player": models.ForeignKey(User, models.CASCADE, related_name="+"), "__module__": "lobby.models"}
    assert unaccounted_for([type("Forgotten", (models.Model,), fields)]) == ["Forgotten"]
