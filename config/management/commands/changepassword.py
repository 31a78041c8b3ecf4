from typing import Any

from django.contrib.auth import get_user_model
from django.contrib.auth.management.commands import changepassword


class Command(changepassword.Command):
    help = "Set a player's password. Capitals and accents in the name make no difference."

    def handle(self, *args: Any, **options: Any) -> Any:
        player = get_user_model().objects.named(options["username"] or "").first()
        return super().handle(*args, **options | ({"username": player.username} if player else {}))
