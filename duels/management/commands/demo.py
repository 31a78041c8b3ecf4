from typing import Any

from django.core.management.base import CommandError, CommandParser

from accounts.models import User
from config.management.site_command import SiteCommand, progress_bar
from duels.management import demo
from duels.models import Duel

DUELS_PER_PLAYER = 20
MOST_PLAYERS = 10_000_000


class Command(SiteCommand):
    help = 'Fill an empty site with made-up players, all called "Demo …", and their finished duels.'

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--duels", type=int, default=200, metavar="N", help="(default: %(default)s)")
        parser.add_argument("--players", type=int, metavar="N", help="(default: one for every 20 duels, at least 12)")

    def handle(self, *args: Any, duels: int, players: int | None, **options: Any) -> None:
        if players is None:
            players = max(len(demo.NAMES), duels // DUELS_PER_PLAYER)
        if duels < 1 or not 2 <= players <= MOST_PLAYERS:
            raise CommandError(f"--duels must be at least 1, and --players from 2 to {MOST_PLAYERS:,}.")
        self.set_up_site()
        if Duel.objects.exists() or User.objects.filter(is_staff=False, is_bot=False, is_visitor=False).exists():
            raise CommandError("This site is not empty. Give the demo a DUELO_DATA_DIR of its own.")
        with progress_bar("Playing", "duels") as advance:
            demo.fill_site(players, duels, advance)
        self.stdout.write(f"Made {players} demo players and {duels} duels. Nobody can log in as them.")
