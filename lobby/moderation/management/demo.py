"""Made-up cases. In the demo's last duels, the second player has thrown every card away against the first."""

from random import Random

from accounts.models import User
from duels.kinds import OPEN_TABLE
from duels.models import Duel
from lobby.moderation.cheating.checks import check_opponents
from lobby.moderation.models import Report


def fill(players: list[User], rng: Random) -> None:
    winner, loser, witness = players[0], players[1], players[-1]
    thrown = Duel.objects.filter(host=winner, guest=loser, kind=OPEN_TABLE.name).latest("ended_at")
    check_opponents(winner.pk, loser.pk)
    Report.objects.create(reporter=witness, duel_id=thrown.pk, reason=Report.Reason.FIXING)
    Report.objects.create(reporter=winner, player=witness, reason=Report.Reason.PESTERING)
