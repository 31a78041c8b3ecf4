import json
from typing import Any

from django.core.management.base import CommandParser

from config.management.site_command import SiteCommand
from config.operations import status


class Command(SiteCommand):
    help = "Count the players, the duels and the work that is waiting."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--json", action="store_true", help="print one line of JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        self.require_site()
        counts, is_served = status.counts(), status.is_served()
        if options["json"]:
            self.stdout.write(json.dumps({"serving": is_served, **counts}))
            return
        self.stdout.write(f"A server wrote to this data in the last 10 seconds: {'yes' if is_served else 'no'}")
        for subject, figures in counts.items():
            parts = ", ".join(f"{name.replace('_', ' ')} {count}" for name, count in figures.items())
            self.stdout.write(f"{subject.capitalize()}: {parts}")
