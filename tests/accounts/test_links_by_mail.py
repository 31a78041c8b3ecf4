"""Reset and verification links give away neither who has an account, nor an account itself."""

import re
import time

import pytest
from allauth.account.models import EmailConfirmationHMAC
from django.test import Client

from accounts.models import Delivery, User
from accounts.notices.inbox import notify
from accounts.notices.mail.channel import MAIL
from duels import notices
from tests.support.duels import table
from tests.support.mail import MailServer
from tests.support.players import PASSWORD, client_of, make_player, proven_client_of, with_address
from tests.support.resets import ask_for_a_reset_link
from tests.support.server import Server, manage, migrated_site
from tests.support.services import wait_for
from tests.support.sockets import post

NEW_PASSWORD = {"password1": "a-new-long-secret", "password2": "a-new-long-secret"}


def all_that_shows(answer, *left_out):
    text = re.sub("|".join([r'value="\w{64}"', r'data-(login|player)="\w*"', *left_out]), "", answer.text)
    return answer.status_code, answer.redirect_chain, sorted(answer.client.cookies), text


def reset_page(address):
    return all_that_shows(Client().post("/accounts/password/reset/", {"email": address}, follow=True))


@pytest.fixture
def mail_server(settings):
    with MailServer() as server:
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
        yield server


@pytest.mark.parametrize("trouble", [{}, {"MAIL": "421 busy"}, {"RCPT": "550 nobody"}])
def test_a_reset_gives_the_same_page_for_every_address_and_never_waits_for_the_mail_server(ana, mail_server, trouble):
    mail_server.answers = trouble
    with_address(ana)
    assert reset_page("ana@example.org") == reset_page("nobody@example.org")
    assert mail_server.connections == 0
    MAIL.send_due()
    assert (mail_server.connections, len(mail_server.mails)) == (1, not trouble)
    assert reset_page("ana@example.org") == reset_page("nobody@example.org")


def test_a_reset_for_an_unknown_address_is_not_answered_sooner(db):
    reset_page("first@example.org")  # The first request also loads the templates.
    start = time.monotonic()
    Client().post("/accounts/password/reset/", {"email": "nobody@example.org"})
    assert time.monotonic() - start >= 0.3


def test_the_limit_on_resets_is_the_same_for_every_address(clock, ana, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    with_address(ana)
    known, unknown = ([reset_page(f"{name}@example.org")[0] for _ in range(6)] for name in ("ana", "nobody"))
    assert known == unknown == [200] * 5 + [429]


def test_a_refused_reset_does_not_hold_up_other_logins_by_waiting(clock, db, monkeypatch):
    pauses = []
    monkeypatch.setattr("time.sleep", pauses.append)
    statuses = [reset_page(address)[0] for address in ["no address", *["nobody@example.org"] * 7]]
    assert (statuses, len(pauses)) == ([200] * 6 + [429] * 2, 5)


def test_signing_up_with_an_address_or_adding_it_does_not_show_that_it_is_taken(ana, beto):
    def signed_up(name, address):
        form = {"username": name, "password1": PASSWORD, "email": address}
        client = Client()
        return all_that_shows(client.post("/accounts/signup/?next=/accounts/email/", form, follow=True), address, name)

    def added(name, address):
        client = proven_client_of(make_player(name))
        return all_that_shows(
            client.post("/accounts/email/", {"email": address, "action_add": ""}, follow=True), address, name
        )

    with_address(ana), with_address(beto)
    # The names of each pair are anagrams, so that the header gives them the same initial and colour.
    assert signed_up("Amparo", "ana@example.org") == signed_up("Aroamp", "nobody@example.org")
    assert added("Carlota", "beto@example.org") == added("Catrola", "nadie@example.org")


def test_another_players_verification_link_leaves_me_logged_in_and_says_so(ana, beto):
    address = with_address(ana, verified=False).emailaddress_set.get()
    client, link = client_of(beto), f"/accounts/confirm-email/{EmailConfirmationHMAC(address).key}/"
    assert "You stay logged in as Beto" in client.get(link).text
    assert client.post(link, follow=True).wsgi_request.user == beto
    assert ana.emailaddress_set.get().verified


def test_another_players_reset_link_leaves_me_logged_in_and_names_the_account(ana, beto):
    client = client_of(beto)
    form = client.get(ask_for_a_reset_link(with_address(ana))).url
    assert all(words in client.get(form).text for words in ("new password for Ana", "You stay logged in as Beto"))
    assert client.post(form, NEW_PASSWORD, follow=True).wsgi_request.user == beto
    assert [each.username for each in User.objects.all() if each.check_password("a-new-long-secret")] == ["Ana"]


def test_removing_an_address_voids_the_reset_link_that_it_got(ana, client):
    link = ask_for_a_reset_link(with_address(ana))
    proven_client_of(ana).post("/accounts/email/", {"email": "ana@example.org", "action_remove": ""})
    assert "has expired" in client.get(link, follow=True).text


class TestAPublicSiteWithoutAMailServer:
    @pytest.fixture(autouse=True)
    def _no_mail(self, settings):
        settings.EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"

    @pytest.mark.parametrize("path", ["/account/", "/accounts/email/", "/accounts/password/reset/"])
    def test_offers_nothing_that_needs_mail_and_says_why(self, ana, path):
        page = client_of(with_address(ana, verified=False)).get(path).text
        assert "has no mail server" in page
        assert not re.search('type="email"|wants_mail|value="mail:|action_send', page)

    def test_does_not_recommend_mail_where_pushes_do_not_work(self, ana, beto):
        for path in ("/account/", table(ana, beto).get_absolute_url()):
            about_pushes = re.search(
                '(?s)<div class="push".*?(</dialog>|has no mail server)', client_of(ana).get(path).text
            )
            assert "e-mail" not in about_pushes[0].lower()

    def test_takes_no_address(self, ana, client):
        assert 'type="email"' not in client.get("/accounts/signup/").text
        client.post("/accounts/signup/", {"username": "Nueva", "password1": PASSWORD, "email": "nueva@example.org"})
        proven_client_of(ana).post("/accounts/email/", {"email": "ana@example.org", "action_add": ""})
        assert list(User.objects.order_by("pk").values_list("email", "emailaddress")) == [("", None)] * 2

    def test_stores_no_mail_and_keeps_what_was_waiting(self, db, client):
        player = with_address(make_player("Ana", wants_mail=True))
        waiting = Delivery.objects.create(address="old@example.org", subject="Old", body="A link")
        client.post("/accounts/password/reset/", {"email": "ana@example.org"})
        client_of(player).post("/accounts/password/change/", {"oldpassword": PASSWORD, **NEW_PASSWORD})
        notify(player.pk, notices.VOID)
        MAIL.send_due()
        assert list(Delivery.objects.all()) == [waiting]

    def test_keeps_my_mail_choices_for_when_it_has_one(self, db):
        player = with_address(make_player(wants_mail=True, muted=["mail:seated"]))
        client_of(player).post("/account/", {"topics": ""})
        player.refresh_from_db()
        assert (player.wants_mail, [key for key in player.muted if key.startswith("mail")]) == (True, ["mail:seated"])


INHERITED = """
from allauth.account.models import EmailAddress
EmailAddress.objects.create(user=User.objects.create(username="Ana"), email="ana@example.org", verified=True)
Delivery.objects.create(address="old@example.org", subject="Old", body="An inherited mail")
"""
SEND = "from accounts.notices.mail.channel import MAIL; MAIL.send_due()"


@pytest.mark.slow
def test_only_a_site_without_a_public_url_prints_mail(tmp_path):
    private = migrated_site(tmp_path)
    public = private | {"DUELO_PUBLIC_URL": "http://127.0.0.1"}
    assert manage("shell", "--command", INHERITED, **public).returncode == 0
    with Server(**public) as server:
        post(server, "/accounts/password/reset/", session="logged-out", email="ana@example.org")
    sent = manage("shell", "--command", SEND, **public)
    assert not re.search("inherited|/reset/key/", server.log + sent.stdout + sent.stderr)
    assert manage("adopt_address", **private).returncode == 0  # Otherwise it is a copy, and holds the old mail back.
    with Server(**private) as server:
        post(server, "/accounts/password/reset/", session="logged-out", email="ana@example.org")
        wait_for(lambda: "/reset/key/" in server.log and "An inherited mail" in server.log)
