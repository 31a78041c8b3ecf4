from typing import Any

from django.core.management.commands import dbshell
from django.db import connection

from config.operations import ownership


class Command(dbshell.Command):
    """Django starts the database's own client without connecting, so the check for a moved site is repeated here."""

    def handle(self, *args: Any, **options: Any) -> None:
        ownership.refuse_if_moved(connection.vendor)
        super().handle(*args, **options)
