from django.db import models


class Pulse(models.Model):
    """One row: when a server last ran its sweep. A gap is an outage, whose time is given back."""

    last_alive = models.DateTimeField()

    def __str__(self) -> str:
        return self.last_alive.isoformat()
