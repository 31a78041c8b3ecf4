from typing import Any

from django.dispatch import receiver

from accounts.models import User
from accounts.signals import access_changed
from duels.models import Duel
from duels.services.outages import Outage
from duels.signals import annulment_changed, duel_ended, outage_given_back
from lobby.tournaments.services import clock, rounds, sanctions


@receiver(duel_ended)
def record_forfeits(duel: Duel, **kwargs: Any) -> None:
    rounds.record_forfeits(duel)


@receiver(outage_given_back)
def give_tournaments_their_time_back(outage: Outage, **kwargs: Any) -> None:
    clock.give_time_back(outage)


@receiver(annulment_changed)
def recount_places(duel: Duel, **kwargs: Any) -> None:
    clock.schedule_recount(duel)


@receiver(access_changed)
def apply_the_sanction(player: User, **kwargs: Any) -> None:
    sanctions.mark_stale(player)
