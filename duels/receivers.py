from functools import partial
from typing import Any

from django.db import transaction
from django.db.models.signals import post_save
from django.dispatch import receiver

from accounts.login import recovery
from accounts.models import User
from accounts.signals import access_changed, account_erased, visitor_logged_in
from config.server import before_serving
from duels.kinds import kind_of
from duels.models import Duel, Outcome, Rating, Status
from duels.ratings import leaderboard
from duels.services import changes, outages, visitors
from duels.signals import duel_ended

OFFER_RECOVERY_AFTER = 3  # duels


@receiver(post_save, sender=User)
def give_a_new_player_a_rating(instance: User, created: bool, raw: bool, **kwargs: Any) -> None:
    if created and not raw:  # A fixture has its own rating rows.
        Rating.objects.create(player=instance)


@receiver(duel_ended)
def offer_recovery(duel: Duel, **kwargs: Any) -> None:
    """By the third duel, a player has something to lose. The offer waits for the commit, since it locks their row."""
    if duel.status != Status.FINISHED or kind_of(duel).is_practice or not any(recovery.ways_on_this_site().values()):
        return
    for player in (seat.player for seat in duel.seats):
        if player and not (player.was_offered_recovery or player.is_bot or player.is_visitor):
            played = player.results.exclude(outcome=Outcome.VOID)[:OFFER_RECOVERY_AFTER].count()
            if played == OFFER_RECOVERY_AFTER:
                transaction.on_commit(partial(recovery.offer, player), robust=True)


access_changed.connect(leaderboard.mark_for_recount)
account_erased.connect(changes.show_new_name)
visitor_logged_in.connect(visitors.move_duels)
before_serving.connect(outages.give_back_outage)
