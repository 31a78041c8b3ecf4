from typing import Any

from django.core.management.base import CommandError, CommandParser

from config.management.site_command import SiteCommand, progress_bar
from duels.reviews import solution
from duels.rules.card import Card, Rules
from duels.solver.outlook import expected_total


class Command(SiteCommand):
    help = "Build the table of perfect play in the data folder, unless a sound one is there. `serve` does this too."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--force", action="store_true", help="build it again even if it is sound")

    def handle(self, *args: Any, force: bool, **options: Any) -> None:
        if force:
            solution.path().unlink(missing_ok=True)
        with progress_bar("Solving", "states", after_seconds=0.1) as advance:
            values = solution.values(advance)
        if solution.load() is None:
            raise CommandError("The table was built, but not saved.")
        average = expected_total(values, Card(Rules()))
        self.stdout.write(f"{solution.path()} is ready. Perfect play averages {average:.3f} on the default rules.")
