"""Asks every app to check what it has stored."""

from collections.abc import Iterator

from config.discovery import app_modules
from config.operations import Progress, database


def findings(on_progress: Progress) -> Iterator[str]:
    """A sentence for each fault. All apps read the database as of one moment, so a running site can be audited."""
    with database.snapshot():
        for module in app_modules("management.audit"):
            yield from module.findings(on_progress)
