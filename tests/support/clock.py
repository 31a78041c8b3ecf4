from datetime import timedelta

from django.utils import timezone

from config.models import Heartbeat
from duels.services.sweep import sweep


class Clock:
    def __init__(self, traveller):
        self._traveller = traveller
        sweep()

    def run(self, **duration):
        """Time passes with the service up, and then the sweep runs."""
        self.run_unswept(**duration)
        sweep()

    def run_unswept(self, **duration):
        self.go_down_for(**duration)
        Heartbeat.objects.update(last_alive=timezone.now())

    def go_down_for(self, **duration):
        self._traveller.shift(timedelta(**duration))
