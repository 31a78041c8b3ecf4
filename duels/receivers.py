from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from accounts.models import User
from accounts.signals import access_changed, account_erased, visitor_logged_in
from config.server import before_serving
from duels.models import Rating
from duels.ratings import leaderboard
from duels.services import names, outages, visitors


@receiver(post_save, sender=User)
def give_a_new_player_a_rating(instance: User, created: bool, raw: bool, **kwargs: Any) -> None:
    if created and not raw:  # A fixture has its own rating rows.
        Rating.objects.create(player=instance)


@receiver(access_changed)
def update_the_leaderboard(player: User, **kwargs: Any) -> None:
    leaderboard.mark_for_recount(player.pk)


@receiver(account_erased)
def take_the_name_off_open_tables(player: User, **kwargs: Any) -> None:
    names.show_new_name(player.pk)


visitor_logged_in.connect(visitors.move_duels)
before_serving.connect(outages.give_back_outage)
