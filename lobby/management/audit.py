"""Compares each challenge with its duel. A finding never quotes a pending challenge's id, which is a link's secret."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef

from config.operations import Progress
from duels.models import Duel
from lobby.kinds import CHALLENGE, CHALLENGER_WAS_AWAY
from lobby.models import Challenge


def findings(on_progress: Progress) -> Iterator[str]:
    accepted = Challenge.objects.filter(state=Challenge.State.ACCEPTED)
    duels = Duel.objects.filter(pk=OuterRef("pk"))
    for duel_id in accepted.filter(~Exists(duels)).values_list("pk", flat=True):
        yield f"duel {duel_id}: its challenge was accepted, but it does not exist"
    unanswered = Challenge.objects.exclude(state=Challenge.State.ACCEPTED)
    for duel_id in unanswered.filter(Exists(duels)).values_list("pk", flat=True):
        yield f"duel {duel_id}: its challenge was never accepted"
    # A rematch from before challenges existed is an open table, whose seats may have changed hands.
    reserved = duels.filter(kind__in=[CHALLENGE.name, CHALLENGER_WAS_AWAY.name])
    with_others = reserved.exclude(host=OuterRef("challenger"), guest=OuterRef("opponent"))
    for duel_id in accepted.filter(Exists(with_others)).values_list("pk", flat=True):
        yield f"duel {duel_id}: its players are not those of its challenge"
