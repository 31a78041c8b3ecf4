from typing import Any

from django.conf import settings

from config.management.site_command import SiteCommand
from config.operations import copies


class Command(SiteCommand):
    help = "Say that the site has moved to DUELO_PUBLIC_URL for good. Its earlier players get notices again."

    def handle(self, *args: Any, **options: Any) -> None:
        self.require_site()
        copies.adopt_address()
        where = f"is at {settings.PUBLIC_URL}" if settings.PUBLIC_URL else "has no public URL"
        self.stdout.write(f"This site {where} from now on, and sends mail and pushes to all its players.")
