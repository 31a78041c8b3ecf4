"""Mail, against a mail server that refuses, defers and hangs."""

import pytest

from accounts.notices.inbox import notify
from accounts.notices.mail.channel import MAIL
from duels import notices
from tests.support.mail import mail_server_for
from tests.support.players import make_player, proven_client_of, with_address
from tests.support.services import wait_for

pytestmark = [pytest.mark.server, pytest.mark.scaled]

ADD = {"email": "ana@example.org", "action_add": ""}


@pytest.fixture
def server(settings):
    with mail_server_for(settings) as server:
        yield server


def queue_a_notice():
    notify(with_address(make_player(wants_mail=True)).pk, notices.VOID)


@pytest.mark.parametrize("trouble", [{"RCPT": "450 later"}, {"DATA": "451 later"}, {"AUTH": "535 wrong password"}])
def test_a_mail_is_tried_at_growing_intervals_and_arrives_once(clock, server, trouble):
    queue_a_notice()
    server.answers, tried_at = trouble, []
    for seconds in range(0, 120, 3):
        before = server.connections
        MAIL.send_due()
        tried_at += [seconds] * (server.connections - before)
        clock.go_down_for(seconds=3)
    assert tried_at == [0, 15, 45, 105]
    server.answers = {}
    for _ in range(2):
        clock.go_down_for(hours=1)
        MAIL.send_due()
    assert len(server.mails) == 1


@pytest.mark.parametrize(("trouble", "days"), [({"RCPT": "550 nobody"}, 0), ({"RCPT": "450 later"}, 3)])
def test_a_mail_is_given_up_when_it_is_refused_for_good_or_three_days_old(clock, server, trouble, days):
    queue_a_notice()
    server.answers = trouble
    clock.go_down_for(days=days)
    for _ in range(2):
        MAIL.send_due()
        clock.go_down_for(hours=2)
    assert server.connections == 1


@pytest.mark.parametrize(
    ("trouble", "words"),
    [({}, "We sent a link"), ({"RCPT": "550 nobody"}, "refused the link"), ({"RCPT": "450 later"}, "not gone out yet")],
)
def test_the_page_says_what_became_of_a_link(ana, server, trouble, words):
    server.answers = trouble
    page = proven_client_of(ana).post("/accounts/email/", ADD, follow=True).text
    assert (words in page, "We sent" in page) == (True, not trouble)


@pytest.mark.django_db(transaction=True)
def test_a_server_that_hangs_holds_up_no_page_and_the_link_goes_when_it_wakes(ana, server):
    server.awake.clear()
    client = proven_client_of(ana)
    assert "not gone out yet" in client.post("/accounts/email/", ADD, follow=True).text
    server.awake.set()
    wait_for(lambda: "Open the link in our mail" in client.get("/accounts/email/").text)
    assert len(server.mails) == 1


@pytest.mark.django_db(transaction=True)
def test_once_the_server_is_known_to_hang_no_further_page_tries_it(server):
    server.awake.clear()
    for _ in range(3):
        assert "may be late" in proven_client_of(make_player()).post("/accounts/email/", ADD, follow=True).text
    assert server.connections == 1
    server.awake.set()
    MAIL.send_due()
    wait_for(lambda: not MAIL.backlog().exists())
    assert len(server.mails) == 3


def test_asking_again_too_soon_says_so(clock, ana, mailoutbox):
    client, again = proven_client_of(ana), {"email": "ana@example.org", "action_send": ""}
    client.post("/accounts/email/", ADD, follow=True)
    assert "No new link was sent" in client.post("/accounts/email/", again, follow=True).text
    clock.run(minutes=4)
    assert "We sent a link" in client.post("/accounts/email/", again, follow=True).text
    assert len(mailoutbox) == 2


def test_a_site_without_a_mail_server_says_so(ana, settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.console.EmailBackend"
    page = proven_client_of(ana).post("/accounts/email/", ADD, follow=True).text
    assert ("sends no mail" in page, "We sent" in page) == (True, False)


def test_a_link_is_not_sent_to_an_address_that_was_forgotten_meanwhile(clock, ana, server):
    server.answers, client = {"RCPT": "450 later"}, proven_client_of(ana)
    client.post("/accounts/email/", ADD)
    client.post("/accounts/email/", {"email": ADD["email"], "action_remove": ""})
    server.answers = {}
    clock.go_down_for(hours=1)
    MAIL.send_due()
    assert server.mails == []
