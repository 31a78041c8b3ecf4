from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from accounts.models import User
from accounts.signals import access_changed, account_erased, visitor_logged_in
from config.server import before_serving
from duels.models import Rating
from duels.ratings import leaderboard
from duels.services import changes, outages, visitors


@receiver(post_save, sender=User)
def give_a_new_player_a_rating(instance: User, created: bool, raw: bool, **kwargs: Any) -> None:
    if created and not raw:  # A fixture has its own rating rows.
        Rating.objects.create(player=instance)


access_changed.connect(leaderboard.mark_for_recount)
account_erased.connect(changes.show_new_name)
visitor_logged_in.connect(visitors.move_duels)
before_serving.connect(outages.give_back_outage)
