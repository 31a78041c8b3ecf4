from django.dispatch import receiver

from accounts.notices.inbox import notify
from duels.signals import duel_ended
from tests.support.sample_feature.kinds import SEALED
from tests.support.sample_feature.notices import OVER


@receiver(duel_ended)
def tell_the_host(duel, **kwargs):
    if duel.kind == SEALED.name:
        notify(duel.host_id, OVER, duel.guest_id, results=duel.results.count())
