from typing import Any

from django.core.management.base import CommandError

from config.management.site_command import SiteCommand, progress_bar
from config.operations.audit import findings
from duels.models import Duel


class Command(SiteCommand):
    help = "Replay every stored duel, and check the results, the rating ledger and the statistics. It changes nothing."

    def handle(self, *args: Any, **options: Any) -> None:
        self.require_site()
        with progress_bar("Auditing", "duels and players") as advance:
            faults = list(findings(advance))
        if faults:
            self.stdout.write("\n".join(faults))
            raise CommandError(f"Faults found: {len(faults)}.")
        self.stdout.write(f"All is sound. Duels replayed: {Duel.objects.count()}.")
