"""A site on which one player has a long history: the example duel again and again, with all that follows from it."""

from tests.support.server import ROOT, in_a_shell, manage

# Runs in `manage.py shell`.
_PREPARE = """
import json
from django.db import transaction
from django.test import Client
from config.operations.database import adopt_site_key
from duels.models import new_duel_id
from duels.reviews.cards import review_backlog
from tests.support.duels import finished
from tests.support.players import PASSWORD, make_player

def copy(model, changes, **which):
    rows = list(model.objects.filter(**which).values())
    new = {"id": None} if model is not Study else {}
    return model.objects.bulk_create(model(**row | new | change) for change in changes for row in rows)

adopt_site_key()
me, other = (make_player(name) for name in ("Ana", "Beto"))
finished(other, me)
review_backlog()
with transaction.atomic():
    duels = [{"duel_id": duel.pk} for duel in copy(Duel, [{"id": new_duel_id()} for _ in range(%d - 1)])]
    copy(RatingChange, duels, player=me)
    results = [{"result_id": result.pk} for result in copy(Result, duels, player=me)]
    copy(Study, [{"result_id": result.pk} for result in copy(Result, duels, player=other)], player=other)
    copy(Study, results, player=me)
    copy(Puzzle, results, player=me)
client = Client(headers={"Host": "localhost"})
client.force_login(me)
assert client.post("/accounts/reauthenticate/", {"password": PASSWORD}).status_code == 302
session = client.session
session["account_authentication_methods"][-1]["at"] += 3600
session.save()
print(json.dumps(session.session_key))
"""


def collector(env, duels):
    """Ana's session, in which her password counts as just given for an hour."""
    assert manage("migrate", **env).returncode == 0
    return in_a_shell(_PREPARE % duels, env | {"PYTHONPATH": ROOT})
