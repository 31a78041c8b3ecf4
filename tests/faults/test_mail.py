from tests.support.mail import MailServer
from tests.support.server import Server, manage, own_site
from tests.support.services import wait_for

QUEUE = """
from allauth.account.models import EmailAddress
from accounts.notices import notify
player = User.objects.create(username="Ana", wants_mail=True)
EmailAddress.objects.create(user=player, email="ana@example.org", verified=True)
for _ in range(20):
    notify(player.pk, Notice.Kind.VOID)
"""


def test_a_stop_does_not_wait_for_a_mail_server_that_hangs_and_loses_no_mail(tmp_path):
    with MailServer() as mail_server:
        mail_server.awake.clear()
        env = own_site(
            tmp_path, DUELO_PUBLIC_URL="http://localhost", DUELO_EMAIL_URL=f"smtp://127.0.0.1:{mail_server.port}"
        )
        for command in (["migrate"], ["shell", "--command", QUEUE]):
            assert manage(*command, **env).returncode == 0
        server = Server(**env).start()
        wait_for(lambda: mail_server.connections)
        assert server.stop() == 0
    assert "A mail was not sent" not in server.log, "it waited until an attempt had timed out"
    assert '"mail": 20' in manage("status", "--json", **env).stdout
