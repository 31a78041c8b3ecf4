from django.core import mail
from django.test import Client

from accounts.notices.mail.channel import MAIL
from tests.support.mail import link_in


def ask_for_a_reset_link(player):
    """The page only stores the mail, so this also does the server's job of sending it."""
    Client().post("/accounts/password/reset/", {"email": f"{player.name_key}@example.org"})
    MAIL.send_due()
    return link_in(mail.outbox[-1])
