from typing import Any

from allauth.mfa.models import Authenticator
from allauth.mfa.utils import is_mfa_enabled
from django.core.management.base import CommandError, CommandParser
from django.utils import translation

from accounts.authentication import AccountAdapter
from accounts.login.passkeys import passkeys_of
from accounts.models import User
from accounts.notices.mail.channel import language_of
from config.locale.catalogues import compile_catalogues
from config.management.site_command import SiteCommand
from lobby.moderation import group


class Command(SiteCommand):
    help = "Make a player a moderator, end that, list the moderators, or turn off a second factor that was lost."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("action", choices=["add", "remove", "list", "reset-second-factor"])
        parser.add_argument("name", nargs="?", help="a player who has signed up")

    def handle(self, *args: Any, action: str, name: str | None, **options: Any) -> None:
        self.require_site()
        if action == "list":
            names = User.objects.filter(is_staff=True).order_by("name_key").values_list("username", flat=True)
            self.stdout.write("\n".join(names) or "There are no moderators. Add one with `moderator add NAME`.")
            return
        if not name:
            raise CommandError(f"Give a name: moderator {action} NAME")
        player = User.objects.named(name).filter(is_bot=False).first()
        if player is None:
            raise CommandError(f"No player is called {name!r}. They must sign up first.")
        if action == "add":
            if not (player.is_active and player.has_usable_password()):
                raise CommandError(f"{player} cannot log in.")
            group.appoint(player)
            self.stdout.write(f"{player} is a moderator, and can open /admin/.")
        elif action == "remove":
            if player.is_superuser or not player.is_staff:
                raise CommandError(f"{player} is {'a superuser' if player.is_superuser else 'not a moderator'}.")
            group.remove(player)
            self.stdout.write(f"{player} is no longer a moderator.")
        else:
            self._reset_second_factor(player)

    def _reset_second_factor(self, player: User) -> None:
        """The passkeys go too, since they may be on the lost phone."""
        mail = "mfa/email/totp_deactivated" if is_mfa_enabled(player) else "mfa/email/passkeys_removed"
        had_passkeys = passkeys_of(player).exists()
        if not Authenticator.objects.filter(user=player).delete()[0]:
            raise CommandError(f"{player} has no second factor, and no passkey.")
        compile_catalogues()  # No server may have run on this data folder yet.
        with translation.override(language_of(player)):
            AccountAdapter().send_notification_mail(mail, player)
        self.stdout.write(f"{player} can log in with the password alone, and set up a new second factor.")
        if had_passkeys:
            self.stdout.write("Their passkeys are removed.")
