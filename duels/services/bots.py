"""The four bots. Each is a player that nobody can log in as."""

from dataclasses import dataclass
from random import Random

from django.contrib.auth.hashers import make_password
from django.db.models import Exists, OuterRef
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.players.badges import face_of_bot
from duels.kinds import AGAINST_A_BOT, VISITOR_AGAINST_A_BOT
from duels.models import Duel, Outcome, Result
from duels.reviews import solution
from duels.rules.moves import Move
from duels.solver.bots import play_cards


@dataclass(frozen=True)
class Bot:
    name: str  # It contains a space, so no person can register it.
    level: "str | Promise"
    noise: float  # how far it misjudges a move: a standard deviation, in points
    average: int  # its average total on the default rules

    @property
    def face(self) -> str:
        return face_of_bot(self.name)

    @property
    def lost(self) -> int:
        """The points that it loses on an average card. They are much the same under every choice of rules."""
        return BOTS["ada"].average - self.average

    def player(self) -> User:
        defaults = {"is_bot": True, "password": make_password(None)}
        return User.objects.get_or_create(username=self.name, defaults=defaults)[0]

    def play(self, duel: Duel) -> list[Move]:
        """The moves of the bot's whole card. They are stored at once, and revealed round by round."""
        return play_cards(solution.values(), duel.rules, [duel.seed_bytes], self.noise, Random())[0]


BOTS = {
    "pip": Bot("Bot Pip", _("Beginner"), 5, 230),
    "lola": Bot("Bot Lola", _("Steady"), 2.75, 265),
    "max": Bot("Bot Max", _("Strong"), 1.3, 290),
    "ada": Bot("Bot Ada", _("Perfect"), 0, 306),
}


def next_after(key: str) -> str | None:
    """The key of the next stronger bot, if there is one."""
    keys = list(BOTS)
    return next(iter(keys[keys.index(key) + 1 :]), None)


def beaten_by(player: User) -> set[str]:
    wins = Result.objects.filter(player=player, opponent=OuterRef("pk"), outcome=Outcome.WIN, duel__annulled=False)
    wins = wins.filter(duel__kind__in=[AGAINST_A_BOT.name, VISITOR_AGAINST_A_BOT.name])  # no practice or daily duels
    beaten = User.objects.filter(Exists(wins), username__in=[bot.name for bot in BOTS.values()])
    return {key for bot in beaten if (key := key_of(bot))}


def key_of(player: User) -> str | None:
    return next((key for key, bot in BOTS.items() if player.is_site_bot and bot.name == player.username), None)
