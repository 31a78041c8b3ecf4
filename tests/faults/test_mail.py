from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.mail import MailServer
from tests.support.server import Server, manage, migrated_site
from tests.support.services import wait_for
from tests.support.sockets import post

MAILS = 20
PLAYERS = f"""
from allauth.account.models import EmailAddress
for number in range({MAILS}):
    player = User.objects.create(username=f"Ana{{number}}", wants_mail=True)
    EmailAddress.objects.create(user=player, email=f"ana{{number}}@example.org", verified=True)
"""
NOTICES = """
from accounts.notices.inbox import notify
for player in User.objects.filter(wants_mail=True):
    notify(player.pk, "void")
"""


def notices(server):
    assert manage("shell", "--command", NOTICES, **server.env).returncode == 0


def reset_links(server):
    def ask(number):
        post(server, "/accounts/password/reset/", session="logged-out", email=f"ana{number}@example.org")

    with ThreadPoolExecutor(MAILS) as players:
        list(players.map(ask, range(MAILS)))


@pytest.mark.parametrize("queue", [notices, reset_links])
def test_a_stop_does_not_wait_for_a_mail_server_that_hangs_and_loses_no_mail(tmp_path, queue):
    with MailServer() as mail_server:
        mail_server.awake.clear()
        env = migrated_site(
            tmp_path, DUELO_PUBLIC_URL="http://127.0.0.1", DUELO_EMAIL_URL=f"smtp://127.0.0.1:{mail_server.port}"
        )
        assert manage("shell", "--command", PLAYERS, **env).returncode == 0
        with Server(**env) as server:
            queue(server)
            wait_for(lambda: mail_server.connections)
    assert server.process.returncode == 0
    assert "A mail was not sent" not in server.log, "it waited until an attempt had timed out"
    assert f'"mail": {MAILS}' in manage("status", "--json", **env).stdout
