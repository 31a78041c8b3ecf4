"""The headers of a mail as its server gets them, unsubscribing, and addresses that bounce."""

import logging
from email import message_from_string
from urllib.parse import quote

import pytest
from allauth.account.models import EmailAddress, EmailConfirmationHMAC
from django.apps import apps
from django.test import Client

from accounts.models import Delivery, User
from accounts.notices.inbox import notify
from accounts.notices.mail.channel import MAIL
from accounts.players.data import erase
from config.setup.logs import Formatter
from config.web import addresses
from duels.notices import VOID
from lobby.moderation import measures
from tests.support.downloads import export
from tests.support.mail import mail_server_for
from tests.support.players import client_of, make_player, with_address

pytestmark = pytest.mark.server

SITE = "https://a-club-with-a-long-name.example.org"


@pytest.fixture(autouse=True)
def _served_at_the_clubs_address(monkeypatch):
    monkeypatch.setattr(addresses, "listening_at", SITE)


ONE_CLICK = {"List-Unsubscribe": "One-Click"}
PAUSED = "E-mail has been paused"


@pytest.fixture
def server(settings):
    settings.DEFAULT_FROM_EMAIL = "Duelo <juego@correo.example.org>"
    with mail_server_for(settings) as server:
        yield server


@pytest.fixture
def reader(db):
    return with_address(make_player("Lectora", wants_mail=True))


def mail_a_notice(player):
    notify(player.pk, VOID)
    MAIL.send_due()


def link_for(player, server):
    mail_a_notice(player)
    header = message_from_string(server.mails[-1])["List-Unsubscribe"].strip()
    assert (header.startswith(f"<{SITE}/"), header.endswith(">")) == (True, True)
    return header[1:-1].removeprefix(SITE)


def wants_mail(player):
    return User.objects.get(pk=player.pk).wants_mail


def bounce(player, server, answers=None):
    server.answers = answers or {"RCPT": "550 5.1.1 User unknown"}
    mail_a_notice(player)
    server.answers = {}


def change_address(player, address):
    new = EmailAddress.objects.create(user=player, email=address)
    client_of(player).post(f"/accounts/confirm-email/{EmailConfirmationHMAC(new).key}/")


def test_a_notice_has_the_link_to_unsubscribe_in_its_headers_and_in_its_text(reader, server):
    link = link_for(reader, server)
    mail = message_from_string(server.mails[0])
    assert mail["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    assert SITE + link in mail.get_payload().split()


@pytest.mark.parametrize("is_a_notice", [True, False])
def test_every_mail_is_marked_as_automatic_and_keeps_its_own_id_at_the_senders_domain(
    clock, reader, server, is_a_notice
):
    for _ in range(2):
        if is_a_notice:
            notify(reader.pk, VOID)
        else:
            Delivery.objects.create(address="ana@example.org", subject="Your link", body="Here it is.")
    for answers in ({".": "451 later"}, {}):
        server.answers = answers
        MAIL.send_due()
        clock.go_down_for(minutes=5)
    mails = [message_from_string(each) for each in server.mails]
    ids = [mail["Message-ID"] for mail in mails]
    assert (len(ids), len(set(ids)), set(ids[:2])) == (4, 2, set(ids[2:]))
    assert {each.partition("@")[2] for each in ids} == {"correo.example.org>"}
    assert {(mail["Auto-Submitted"], "List-Unsubscribe" in mail) for mail in mails} == {("auto-generated", is_a_notice)}


@pytest.mark.parametrize("is_multipart", [True, False])
def test_one_post_without_a_cookie_stops_the_mail_even_what_was_waiting(reader, server, is_multipart):
    other = with_address(make_player(wants_mail=True))
    link, provider = link_for(reader, server), Client(enforce_csrf_checks=True)
    notify(reader.pk, VOID)
    for _ in range(2):
        if is_multipart:
            answer = provider.post(link, ONE_CLICK)
        else:
            answer = provider.post(link, "List-Unsubscribe=One-Click", "application/x-www-form-urlencoded")
        assert answer.status_code == 200
    mail_a_notice(reader)
    assert (len(server.mails), wants_mail(reader), wants_mail(other)) == (1, False, True)


def test_opening_the_link_changes_nothing_and_names_nobody(reader, server, client):
    link = link_for(reader, server)
    page = client.get(link).text
    assert ("Stop these e-mails</button>" in page, "lectora" in (link + page).lower()) == (True, False)
    assert wants_mail(reader)


@pytest.mark.parametrize("is_logged_in", [True, False])
def test_a_suspended_player_can_unsubscribe(reader, server, mod, is_logged_in):
    link, client = link_for(reader, server), client_of(reader if is_logged_in else None)
    measures.shut_out(mod, "No", reader)
    assert "Stop these e-mails" in client.get(link).text
    assert (client.post(link, ONE_CLICK).status_code, wants_mail(reader)) == (200, False)


def test_a_wrong_link_or_that_of_a_former_address_changes_nothing_and_says_why(reader, server, client):
    link = link_for(reader, server)
    wrong = [link[:-1], link[:-32] + "0" * 32, link + "%00", link.partition("?")[0]]
    answers = [client.post(each, ONE_CLICK) for each in wrong]
    change_address(reader, "new@example.org")
    answers.append(client.post(link, ONE_CLICK))
    assert {(each.status_code, "This link is incomplete" in each.text) for each in answers} == {(404, True)}
    assert wants_mail(reader)


def test_the_token_stays_out_of_the_log(reader, server):
    link = link_for(reader, server)
    line = Formatter().format(logging.makeLogRecord({"msg": f"GET {link} GET /accounts/login/?next={quote(link)}"}))
    assert (link[-32:] in line, line.count("[hidden]")) == (False, 2)


@pytest.mark.parametrize(
    ("verb", "reply", "outcome"),
    [
        ("RCPT", "550 nobody", "paused"),
        ("RCPT", "550 5.1.1 <lectora@example.org>: User unknown in relay recipient table", "paused"),
        ("RCPT", "550 <author.of.spam@example.org> is not known here", "paused"),
        ("RCPT", "550-5.2.1 That account is disabled\r\n550 5.2.1 for good", "paused"),
        ("RCPT", "550 5.4.1 Recipient address rejected: Access denied", "paused"),
        ("RCPT", "553 mailbox name not allowed", "paused"),
        ("RCPT", "556 5.1.10 The domain takes no mail", "paused"),
        (".", "550 5.1.1 No such user", "paused"),
        ("RCPT", "550 5.7.1 Relaying denied", "retried"),
        ("RCPT", "550 relay not permitted", "retried"),
        ("RCPT", "554 5.7.1 <lectora@example.org>: Recipient address rejected: Access denied", "retried"),
        ("RCPT", "553 sorry, that domain is not in my list of allowed rcpthosts", "retried"),
        ("RCPT", "550 5.1.0 <juego@correo.example.org>: Sender address rejected: User unknown", "retried"),
        ("RCPT", "550 Client host 10.5.1.1 is blocked", "retried"),
        ("RCPT", "530 Log in first", "retried"),
        ("RCPT", "450 4.1.1 User unknown", "retried"),
        ("MAIL", "550 5.1.1 Unknown", "retried"),
        ("RCPT", "552 5.2.2 No room", "given up"),
        ("RCPT", "550 Mailbox is full", "given up"),
        (".", "550 5.7.1 This looks like spam", "given up"),
    ],
)
@pytest.mark.slow
def test_only_an_address_that_bounces_for_good_pauses_the_mail(clock, reader, server, verb, reply, outcome):
    bounce(reader, server, {verb: reply})
    server.mails.clear()
    clock.go_down_for(minutes=5)
    mail_a_notice(reader)
    assert len(server.mails) == {"paused": 0, "given up": 1, "retried": 2}[outcome]
    assert (PAUSED in client_of(reader).get("/account/").text) == (outcome == "paused")


def test_the_player_is_told_of_a_pause_once_and_can_resume(reader, server):
    client = client_of(reader)
    notify(reader.pk, VOID)
    bounce(reader, server)
    assert client.get("/inbox/").text.count("we paused your notifications by e-mail") == 1
    assert PAUSED not in client.post("/mail/resume/", follow=True).text
    mail_a_notice(reader)
    assert len(server.mails) == 1


def test_a_new_address_ends_the_pause(reader, server):
    bounce(reader, server)
    assert PAUSED in client_of(reader).get("/account/").text
    change_address(reader, "new@example.org")
    mail_a_notice(reader)
    assert message_from_string(server.mails[-1])["List-Unsubscribe"]
    assert message_from_string(server.mails[-1])["To"] == "new@example.org"
    assert PAUSED not in client_of(reader).get("/account/").text


def test_a_pause_is_in_the_download_without_the_token_and_is_deleted_with_the_account(clock, reader, server):
    token = link_for(reader, server)[-32:]
    bounce(reader, server)
    data = export(reader)
    assert [each["email"] for each in data["paused_mail"]] == ["lectora@example.org"]
    assert token not in str(data).replace("-", "")
    erase(reader)
    assert not apps.get_model("accounts.MailSubscription").objects.exists()
