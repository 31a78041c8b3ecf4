from django.db import models


class Heartbeat(models.Model):
    """One row: when a server last ran its sweep. A gap is an outage, whose time is given back."""

    last_alive = models.DateTimeField()

    class Meta:
        db_table = "duels_pulse"  # `config.operations.ownership` knows a database of any version by this table.

    def __str__(self) -> str:
        return self.last_alive.isoformat()
