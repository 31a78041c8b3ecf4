"""Nobody takes an account through an open session or a stranger's address, and nobody locks its owner out."""

import pytest
from allauth.account.models import EmailAddress
from django.core.management import call_command
from django.test import Client

from accounts.models import User
from accounts.notices.mail.channel import MAIL
from lobby.moderation import measures
from tests.support.mail import link_in
from tests.support.players import (
    PASSWORD,
    client_of,
    code_of,
    log_in,
    make_player,
    proven_client_of,
    with_address,
    with_second_factor,
)

pytestmark = pytest.mark.scaled

NEW_ADDRESS = {"email": "thief@example.org", "action_add": ""}
NEW_PASSWORD = {"password1": "a-new-long-secret", "password2": "a-new-long-secret"}


def sign_up(name, address):
    client = Client()
    client.post("/accounts/signup/", {"username": name, "password1": PASSWORD, "email": address})
    return client


def reset(address, mailoutbox):
    client = Client()
    client.post("/accounts/password/reset/", {"email": address})
    MAIL.send_due()
    client.post(client.get(link_in(mailoutbox[-1])).url, NEW_PASSWORD)


def test_an_open_session_changes_the_address_only_after_the_password_and_the_old_address_hears(ana, mailoutbox):
    client = client_of(with_address(ana))
    asked = client.post("/accounts/email/", NEW_ADDRESS)
    assert (asked.url.startswith("/accounts/reauthenticate/"), mailoutbox) == (True, [])
    client.post(asked.url, {"password": PASSWORD})
    client.post(link_in(mailoutbox[0]))
    assert (mailoutbox[1].to, "is now thief@example.org" in mailoutbox[1].body) == (["ana@example.org"], True)


def test_with_a_second_factor_the_password_is_no_proof(ana, mailoutbox):
    client = client_of(with_second_factor(ana))
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    for answer in (client.post("/accounts/email/", NEW_ADDRESS), client.get("/account/data.json")):
        assert answer.url.startswith("/accounts/2fa/reauthenticate/")
    for form in ({"password": PASSWORD}, {"password": "wrong", "code": code_of()}):
        assert client.post("/account/delete/", form).status_code == 200
    assert client.post("/account/delete/", {"password": PASSWORD, "code": code_of()}).status_code == 302
    assert not User.objects.named("Ana").exists()


def test_proof_lasts_five_minutes(clock, ana):
    client = proven_client_of(ana)
    assert client.get("/account/data.json").status_code == 200
    clock.run(minutes=6)
    assert client.get("/account/data.json").url.startswith("/accounts/reauthenticate/")


@pytest.mark.django_db(transaction=True)
def test_the_verified_address_hears_of_every_change_to_the_ways_in(ana, mailoutbox):
    client = proven_client_of(with_address(ana))
    client.post("/accounts/password/change/", {"oldpassword": PASSWORD, **NEW_PASSWORD})
    key = client.get("/accounts/2fa/totp/activate/").context["form"].secret
    client.post("/accounts/2fa/totp/activate/", {"code": code_of(key)})
    client.post("/accounts/2fa/recovery-codes/generate/")
    client.post("/accounts/2fa/totp/deactivate/")
    client.post("/accounts/email/", {"email": "ana@example.org", "action_remove": ""})
    assert [(mail.to, mail.subject.removeprefix("[Duelo] ")) for mail in mailoutbox] == [
        (["ana@example.org"], subject)
        for subject in (
            "Your password was changed",
            "Your second factor was turned on",
            "You have new recovery codes",
            "Your second factor was turned off",
            "Your e-mail address was removed",
        )
    ]


@pytest.mark.django_db(transaction=True)
def test_turning_on_the_second_factor_ends_the_other_sessions_and_its_key_survives_a_reload(ana):
    other, client = client_of(ana), proven_client_of(ana)
    key, again = (client.get("/accounts/2fa/totp/activate/").context["form"].secret for _ in range(2))
    assert key == again
    client.post("/accounts/2fa/totp/activate/", {"code": code_of(key)})
    assert (client.get("/account/").status_code, other.get("/account/").status_code) == (200, 302)
    assert client.get("/accounts/2fa/totp/activate/").url == "/accounts/2fa/", "where the Back button leads"


def test_the_code_prompt_has_a_way_out(ana):
    client = log_in(with_second_factor(ana).username).client
    assert 'formaction="/accounts/logout/">Cancel' in client.get("/accounts/2fa/authenticate/").text
    client.post("/accounts/logout/")
    assert client.get("/accounts/login/").status_code == 200


def test_an_unverified_address_resets_nothing_hears_nothing_and_reserves_nothing(db, mailoutbox):
    squatter = sign_up("Okupa", "eva@example.org")
    assert "cannot reset a forgotten password" in squatter.get("/account/").text
    Client().post("/accounts/password/reset/", {"email": "eva@example.org"})
    MAIL.send_due()
    squatter.post("/accounts/password/change/", {"oldpassword": PASSWORD, "password1": PASSWORD, "password2": PASSWORD})
    assert len(mailoutbox) == 1
    sign_up("Eva", "eva@example.org").post(link_in(mailoutbox[-1]))
    reset("eva@example.org", mailoutbox)
    assert [player.username for player in User.objects.all() if player.check_password("a-new-long-secret")] == ["Eva"]


def test_wrong_passwords_elsewhere_do_not_lock_me_out_of_my_own_browser(ana, beto):
    mine, his = (log_in(name).client for name in ("Ana", "Beto"))
    for client in (mine, his):
        client.post("/accounts/logout/")
    for _ in range(10):
        log_in("ana", password="wrong")
    assert "Too many wrong passwords" in log_in("Ana", his).text
    assert log_in("Ana", mine).status_code == 302


def test_my_own_browser_has_a_limit_too(ana):
    mine = log_in("Ana").client
    mine.post("/accounts/logout/")
    assert "Too many" in [log_in("Ana", mine, password="wrong") for _ in range(11)][-1].text


def test_a_reset_lifts_its_own_lock_out_and_nobody_elses(ana, beto, mailoutbox):
    with_address(ana), with_address(beto)
    EmailAddress.objects.create(user=beto, email="ana@example.org")
    for name in ["Ana", "Beto"] * 10:
        log_in(name, password="wrong")
    reset("beto@example.org", mailoutbox)
    assert (log_in("Beto", password="a-new-long-secret").status_code, log_in("Ana").status_code) == (302, 200)


def test_a_banned_player_logs_in_with_both_factors_to_download_and_delete(mod):
    player = with_second_factor(make_player("Ana"))
    measures.shut_out(mod, "No", player)
    client = log_in("Ana").client
    assert client.get("/account/data.json").url.startswith("/accounts/login/")
    page = client.post("/accounts/2fa/authenticate/", {"code": code_of(step=-1)}).text
    assert all(words in page for words in ("is banned", "Download all my data", "Delete my account"))
    client.post(client.get("/account/data.json").url, {"code": code_of()})
    assert client.get("/account/data.json").json()["account"]["username"] == "Ana"
    client.post("/account/delete/", {"password": PASSWORD, "code": code_of(step=1)})
    assert not User.objects.named("Ana").exists()


def test_a_session_that_a_new_password_ended_does_not_come_back_with_a_ban(mod, ana):
    stolen = proven_client_of(ana)
    ana.set_password("a-new-long-secret")
    ana.save()
    measures.shut_out(mod, "No", ana)
    assert stolen.get("/account/data.json").url.startswith("/accounts/login/")


def test_the_owner_hears_when_an_operator_turns_off_the_second_factor(ana, mailoutbox):
    call_command("moderator", "reset-second-factor", with_second_factor(with_address(ana)).username)
    assert [mail.subject for mail in mailoutbox] == ["[Duelo] Your second factor was turned off"]


@pytest.mark.parametrize("how", ["reset", "change"])
def test_a_new_password_voids_the_link_that_an_intruder_kept(ana, mailoutbox, how):
    proven_client_of(with_address(ana)).post("/accounts/email/", NEW_ADDRESS)
    kept = link_in(mailoutbox[0])
    if how == "reset":
        reset("ana@example.org", mailoutbox)
    else:
        client_of(ana).post("/accounts/password/change/", {"oldpassword": PASSWORD, **NEW_PASSWORD})
    Client().post(kept)
    assert list(ana.emailaddress_set.filter(verified=True).values_list("email", flat=True)) == ["ana@example.org"]


def test_a_former_intruders_browser_cannot_lock_me_out(ana):
    intruder, mine = (log_in("Ana").client for _ in range(2))
    mine.post("/accounts/password/change/", {"oldpassword": PASSWORD, **NEW_PASSWORD})
    mine.post("/accounts/logout/")
    for client in [intruder, None] * 10:
        log_in("Ana", client, password="wrong")
    assert log_in("Ana", mine, password="a-new-long-secret").status_code == 302
