from typing import Any

from django.dispatch import receiver

from accounts.models import User
from accounts.signals import access_changed
from duels.models import Duel
from duels.signals import annulment_changed, duel_ended
from lobby.daily import ranking, services


@receiver(duel_ended)
def record_the_daily_card(duel: Duel, **kwargs: Any) -> None:
    services.record_end(duel)


@receiver(annulment_changed)
def rank_the_card_again(duel: Duel, **kwargs: Any) -> None:
    ranking.mark_duel_stale(duel)


@receiver(access_changed)
def rank_the_player_again(player: User, **kwargs: Any) -> None:
    ranking.mark_player_stale(player)
