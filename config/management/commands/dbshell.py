from typing import Any

from django.core.management.commands import dbshell
from django.db import connection

from config.operations import ownership


class Command(dbshell.Command):
    """It starts the database's own client without connecting, so the checks on connecting do not reach it."""

    def handle(self, *args: Any, **options: Any) -> None:
        ownership.refuse_if_moved(connection.vendor)
        super().handle(*args, **options)
