"""Turns each rematch into a challenge. An offer had no time limit, so its 7 days begin with the upgrade."""

from typing import Any

from django.db import migrations
from django.db.models import Q

TERMS = ["rated", "clock", "bonus_from", "jokers", "blind"]


def convert(apps: Any, schema_editor: Any) -> None:
    Challenge, Notice = apps.get_model("lobby", "Challenge"), apps.get_model("accounts", "Notice")
    rematches = apps.get_model("lobby", "Rematch").objects.select_related("duel", "next_duel")

    def challenge_for(rematch: Any, **values: Any) -> Any:
        terms = {"max_strength": None} | {name: getattr(rematch.duel, name) for name in TERMS}
        players = {"challenger_id": rematch.offered_by_id, "opponent_id": rematch.offered_to_id}
        return Challenge(rematch_of_id=rematch.duel_id, stored_terms=terms, **players, **values)

    questions = Notice.objects.filter(kind="rematch_offered")
    for rematch in rematches.filter(next_duel=None).iterator():
        challenge = challenge_for(rematch)
        challenge.save(force_insert=True)
        details = {"terms": challenge.stored_terms, "rematch_of": rematch.duel_id}
        questions.filter(player=rematch.offered_to_id, duel_id=rematch.duel_id).update(
            duel_id=challenge.pk, details=details
        )
    questions.exclude(duel_id__in=Challenge.objects.values("pk")).delete()  # Their offers no longer exist.

    # An accepted rematch only links a result to the next duel. That is kept if the same two are playing or have played.
    played = rematches.filter(next_duel__status__in=["playing", "finished"])
    played = played.exclude(Q(next_duel__host_moves="") & Q(next_duel__guest_moves=""))
    accepted = (
        challenge_for(each, id=each.next_duel_id, state="accepted", sent_at=each.next_duel.opened_at)
        for each in played.iterator()
        if {each.next_duel.host_id, each.next_duel.guest_id} == {each.offered_by_id, each.offered_to_id}
    )
    Challenge.objects.bulk_create(accepted, batch_size=500)


class Migration(migrations.Migration):
    dependencies = [("lobby", "0002_challenges"), ("accounts", "0014_models_move_out")]

    operations = [migrations.RunPython(convert, migrations.RunPython.noop)]
