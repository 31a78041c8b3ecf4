"""A copy of a site under another address sends nothing that it inherited."""

import pytest
from django.core import mail
from django.core.mail import EmailMessage
from django.core.management import call_command

from accounts.models import Delivery
from accounts.notices.inbox import notify
from accounts.notices.mail.channel import MAIL, send_in_background
from accounts.notices.push.channel import PUSH
from config.models import SiteAddress
from config.operations import copies
from tests.support.players import make_player, with_address
from tests.support.services import wait_for

pytestmark = pytest.mark.scaled

REAL = "https://duelo.example.org"


@pytest.fixture
def start_at(settings, db):
    def start(url):
        settings.PUBLIC_URL = url
        copies.check_address()

    start(REAL)
    return start


@pytest.fixture
def reader(start_at, push_service):
    """A player with a notice and a link waiting."""
    player = reachable(push_service)
    notify(player.pk, "void")
    Delivery.objects.create(player=player, address="old@example.org", subject="A link")
    return player


def reachable(push_service):
    player = with_address(make_player(wants_mail=True))
    player.browser = push_service.subscribe(player)
    return player


def sent_to(player):
    """The numbers of mails and pushes, once everything that is due has gone."""
    MAIL.send_due()
    wait_for(lambda: PUSH.send_due() or not PUSH._under_way)
    return len(mail.outbox), len(player.browser.pushes)


@pytest.mark.parametrize("address", ["https://try.example.org", f"{REAL}:8443", ""])
def test_neither_waiting_messages_nor_later_notices_reach_the_real_players(start_at, reader, address, caplog):
    start_at(address)
    notify(reader.pk, "void")
    assert sent_to(reader) == (0, 0)
    assert "was served at duelo.example.org, so it runs as a copy" in caplog.text


@pytest.mark.parametrize("address", [REAL, "http://duelo.example.org"])
def test_a_start_under_a_wrong_address_loses_nothing(start_at, reader, address):
    start_at("")
    sent_to(reader)
    start_at(address)
    assert sent_to(reader) == (2, 1)


def test_a_second_server_under_a_wrong_address_does_not_silence_the_running_site(start_at, reader, settings):
    start_at("")
    settings.PUBLIC_URL = REAL  # The first server has not been started again.
    assert sent_to(reader) == (2, 1)


def test_a_copy_of_a_copy_leaves_the_players_of_the_first_one_alone(start_at, push_service):
    """The first may be the real site, whose operator has moved it and not run `adopt_address`."""
    start_at("https://new.example.org")
    newcomer = reachable(push_service)
    notify(newcomer.pk, "void")
    copies.record_restore()
    start_at("https://try.example.org")
    assert sent_to(newcomer) == (0, 0)


def test_whoever_tries_the_copy_gets_its_mail_and_pushes(start_at, reader, push_service):
    start_at("https://try.example.org")
    tester = reachable(push_service)
    start_at("https://try.example.org")
    notify(tester.pk, "void")
    send_in_background(EmailMessage("A link", to=["asked@example.org"]), reader)
    assert sent_to(tester) == (2, 1)
    assert {each.to[0] for each in mail.outbox} == {"asked@example.org", f"{tester.name_key}@example.org"}


def test_a_site_that_has_moved_for_good_sends_again(start_at, reader):
    start_at("https://new.example.org")
    call_command("adopt_address")
    start_at("https://new.example.org")
    assert sent_to(reader) == (2, 1)


def test_a_site_whose_address_is_not_on_record_takes_the_first_public_one(start_at, reader):
    SiteAddress.objects.update(host="")
    start_at("")
    assert sent_to(reader) == (0, 0)
    start_at(REAL)
    assert sent_to(reader) == (2, 1)
