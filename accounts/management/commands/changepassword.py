from typing import Any

from django.contrib.auth.management.commands import changepassword
from django.core.management.base import CommandError

from accounts.login.passkeys import passkeys_of
from accounts.models import User


class Command(changepassword.Command):
    help = "Set a player's password, and remove their passkeys. Capitals and accents in the name make no difference."

    def handle(self, *args: Any, **options: Any) -> Any:
        player = User.objects.named(options["username"] or "").first()
        if player and player.is_bot:
            raise CommandError(f"{player.username} is a bot or a program, and has no password.")
        done = super().handle(*args, **options | ({"username": player.username} if player else {}))
        if player and passkeys_of(player).delete()[0]:
            return f"{done}. Their passkeys are removed, in case an intruder added one."
        return done
