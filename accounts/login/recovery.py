"""Offers a player, once, to add a way back into their account: a passkey or an e-mail address."""

from urllib.parse import urlsplit

from allauth.account.models import EmailAddress

from accounts.login.passkeys import passkeys_of
from accounts.models import User
from accounts.notices import RECOVERY_OFFER
from accounts.notices.inbox import notify
from accounts.notices.mail import channel as mail
from config.db.transactions import retried_transaction
from config.web.addresses import site_address


def ways_on_this_site() -> dict[str, bool]:
    """Whether a player could add a passkey on this site, and whether they could verify an e-mail address.

    Passkeys do not work at 127.0.0.1, but such a server can also be opened at localhost, where they do. On a club
    night's Wi-Fi neither way works, so the offer waits.
    """
    site = urlsplit(site_address())
    is_on_this_computer = site.hostname in ("localhost", "127.0.0.1")
    sends_mail = bool(site.hostname) and not mail.is_off() and (is_on_this_computer or not mail.is_printed())
    return {"passkey": site.scheme == "https" or is_on_this_computer, "address": sends_mail}


@retried_transaction
def offer(player: User) -> None:
    is_first = (
        User.objects.registered().filter(pk=player.pk, was_offered_recovery=False).update(was_offered_recovery=True)
    )
    has_an_address = not mail.is_off() and EmailAddress.objects.get_verified(player)
    if is_first and not (has_an_address or passkeys_of(player).exists()):
        notify(player.pk, RECOVERY_OFFER, None, "", **ways_on_this_site())
