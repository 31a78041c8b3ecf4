"""Compares each challenge with its duel. A finding never quotes a pending challenge's id, which is a link's secret."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef, Q

from accounts.models import User
from config.operations import Progress
from duels.kinds import AGAINST_A_BOT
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
    programs = User.objects.exclude(owner=None).values("pk")
    allowed = Q(rated=False, kind__in=[CHALLENGE.name, CHALLENGER_WAS_AWAY.name, AGAINST_A_BOT.name])
    with_a_program = Duel.objects.filter(Q(host__in=programs) | Q(guest__in=programs))
    for duel_id in with_a_program.exclude(allowed).values_list("pk", flat=True):
        yield f"duel {duel_id}: a program plays in it, but it is neither a casual challenge nor a duel against a bot"
    # A rematch from before challenges existed is an open table, whose seats may have changed hands.
    reserved = duels.filter(kind__in=[CHALLENGE.name, CHALLENGER_WAS_AWAY.name])
    with_others = reserved.exclude(host=OuterRef("challenger"), guest=OuterRef("opponent"))
    for duel_id in accepted.filter(Exists(with_others)).values_list("pk", flat=True):
        yield f"duel {duel_id}: its players are not those of its challenge"
