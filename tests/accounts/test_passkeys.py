import json
from random import Random

import pytest
from allauth.mfa.models import Authenticator
from django.contrib.auth import get_user
from django.core import mail
from django.core.management import call_command
from django.test import Client

from accounts.login.passkeys import MOST, passkeys_of
from accounts.models import User
from lobby.moderation import measures
from tests.support.forms import NEW_PASSWORD
from tests.support.pages import words
from tests.support.passkeys import LOGIN, PAGE, PROOF, Device, Flag, device_of, options_at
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
from tests.support.resets import ask_for_a_reset_link


def logs_in_with(device):
    return get_user(device.use(Client(), LOGIN).client)


def test_a_passkey_logs_in_without_a_name_and_leads_to_the_page_that_was_wanted(ana, beto):
    device_of(beto)
    answer = device_of(ana).use(Client(), f"{LOGIN}?next=/inbox/")
    assert (get_user(answer.client), answer.url) == (ana, "/inbox/")


def test_the_device_is_asked_for_a_passkey_that_it_keeps_and_guards_under_the_players_name(ana):
    options = options_at(proven_client_of(with_address(ana)), PAGE)
    assert (options["user"]["name"], options["rp"]["name"]) == ("Ana", "Duelo")
    assert {options["authenticatorSelection"][key] for key in ("residentKey", "userVerification")} == {"required"}


def test_a_passkey_is_no_second_factor_so_the_password_still_works_alone(ana):
    device_of(ana)
    client = log_in("Ana").client
    assert get_user(client) == ana
    assert client.get("/account/data/").url.startswith("/accounts/reauthenticate/")
    assert proven_client_of(ana).post("/accounts/2fa/recovery-codes/generate/").url == "/accounts/2fa/"
    assert [each.type for each in Authenticator.objects.all()] == ["webauthn"]


def test_with_a_second_factor_a_passkey_is_enough_but_the_password_is_not(ana):
    device = device_of(with_second_factor(ana))
    assert (logs_in_with(device), log_in("Ana").url) == (ana, "/accounts/2fa/authenticate/")
    client = client_of(ana)
    assert client.post("/accounts/reauthenticate/", {"password": PASSWORD}).url.startswith("/accounts/2fa/")
    device.use(client, PROOF)
    assert client.get("/account/data.json").status_code == 200


def test_turning_the_second_factor_off_takes_its_recovery_codes_but_not_the_passkey(ana):
    client = proven_client_of(with_second_factor(ana))
    device_of(ana, client)
    client.post("/accounts/2fa/totp/deactivate/")
    assert [each.type for each in Authenticator.objects.all()] == ["webauthn"]


def test_adding_one_needs_proof_and_is_reported_by_mail(ana):
    assert client_of(with_address(ana)).get(PAGE).url == f"/accounts/reauthenticate/?next={PAGE.replace('/', '%2F')}"
    device_of(ana)
    assert [each.subject for each in mail.outbox] == ["[Duelo] A passkey was added to your account"]


def test_a_player_who_forgot_the_password_sets_a_new_one_with_the_passkey_as_proof(ana):
    device, change = device_of(ana), "/accounts/password/change/"
    client = device.use(Client(), LOGIN).client
    assert "This field is required" in client.post(change, NEW_PASSWORD).text  # Logging in is not yet proof.
    assert device.use(client, f"{PROOF}?next={change}").url == change
    client.post(change, NEW_PASSWORD)
    assert get_user(log_in("Ana", password=NEW_PASSWORD["password1"]).client) == ana


def test_the_proof_lasts_five_minutes(clock, ana):
    client = device_of(ana).use(client_of(ana), PROOF).client
    clock.run(seconds=301)
    assert "This field is required" in client.post("/accounts/password/change/", NEW_PASSWORD).text
    assert "This field is required" in client.post("/account/delete/").text


def test_a_passkey_is_proof_for_deleting_the_account_and_goes_with_it(ana):
    device = device_of(with_second_factor(ana))
    client = device.use(client_of(ana), PROOF).client
    assert (client.get("/account/delete/").status_code, User.objects.get(pk=ana.pk).deleted_at) == (200, None)
    client.post("/account/delete/")
    assert User.objects.get(pk=ana.pk).deleted_at
    assert not logs_in_with(device).is_authenticated


def test_a_passkey_carries_out_the_action_that_the_prompt_named(ana):
    device, client = device_of(ana), client_of(ana)
    prompt = client.post("/accounts/email/", {"email": "ana@example.org", "action_add": ""}).url
    query = prompt.partition("?")[2]
    assert f'action="{PROOF}?{query.replace("&", "&amp;")}"' in client.get(prompt, secure=True).text
    device.use(client, f"{PROOF}?{query}")
    assert [each.email for each in ana.emailaddress_set.all()] == ["ana@example.org"]


def test_another_players_passkey_is_no_proof(ana, beto):
    device_of(ana)
    answer = device_of(beto).use(client_of(ana), f"{PROOF}?next=/account/data/", follow=True)
    assert "That passkey did not work" in words(answer)
    assert answer.client.get("/account/data.json").status_code == 302


@pytest.mark.parametrize(
    "change", [{"flags": Flag.UP}, {"origin": "https://elsewhere.invalid"}, {"key": Device().key}, {"id": b"another"}]
)
def test_an_answer_that_is_unverified_or_not_from_the_passkey_is_refused(ana, change):
    device = device_of(ana)
    vars(device).update(change)
    answer = device.use(Client(), f"{LOGIN}?next=/inbox/", follow=True)
    assert "That passkey did not work" in words(answer)
    assert (answer.redirect_chain[0][0], get_user(answer.client).pk) == ("/accounts/login/?next=%2Finbox%2F", None)


def test_an_answer_works_once_and_only_in_the_browser_that_was_asked(ana):
    client = Client()
    answer = {"credential": device_of(ana).sign(client, LOGIN)}
    assert get_user(Client().post(LOGIN, answer).client).pk is None
    assert get_user(client.post(LOGIN, answer).client) == ana
    client.post("/accounts/logout/")
    assert get_user(client.post(LOGIN, answer).client).pk is None


def spoilt(answer, rng):
    """The answer with one of its values, at any depth, replaced or cut short."""
    answer = json.loads(answer)
    holder = rng.choice([answer, answer["response"], answer["response"]])
    key = rng.choice(sorted(holder.keys() - {"id", "type", "userHandle"}))
    cut = str(holder[key])[: rng.randrange(len(str(holder[key])) - 4)]
    holder[key] = rng.choice([None, 7, [], {}, "", "a\0b", "é", cut, cut, cut])
    return json.dumps(answer)


@pytest.mark.scaled
@pytest.mark.thorough
def test_a_malformed_answer_is_refused_and_is_no_server_error(ana):
    device, rng, client = device_of(ana), Random(1), proven_client_of(ana)
    plain = ["[]", "7", '"a"', "null", '{"response": 7}', "[" * 20_000]
    for number in range(60):
        stranger, answer = Client(), plain[number] if number < len(plain) else None
        stranger.post(LOGIN, {"credential": answer or spoilt(device.sign(stranger, LOGIN), rng)})
        assert get_user(stranger).pk is None
        new = json.loads(Device().create(client))
        del new["response"]["userHandle"]
        new["response"][rng.choice(sorted(new["response"]))] = rng.choice([None, 7, "", "AAAA", "oWNmbXQ", "e30"])
        assert client.post(PAGE, {"credential": answer or json.dumps(new)}).status_code == 302
    assert passkeys_of(ana).count() == 1


@pytest.mark.scaled
@pytest.mark.parametrize("handle", [None, "", "AA", "enp6enp6enp6enp6eg", "LTE", 7])
def test_an_answer_for_nobody_is_refused(ana, handle):
    device = device_of(ana)
    device.user_handle = handle
    assert logs_in_with(device).pk is None


@pytest.mark.scaled
def test_nothing_but_the_key_is_stored_from_an_answer(ana):
    client = proven_client_of(ana)
    answer = json.loads(Device().create(client))
    client.post(PAGE, {"credential": json.dumps(answer | {"extra": "a\0b", "clientExtensionResults": {"a": "\0"}})})
    assert set(passkeys_of(ana).get().data["credential"]) == {"id", "rawId", "type", "response"}


def test_removing_one_stops_it_and_logs_out_the_other_devices(ana, beto):
    lost, kept, client = device_of(ana), device_of(ana), proven_client_of(ana)
    on_the_lost_phone, first = lost.use(Client(), LOGIN).client, passkeys_of(ana).first().pk
    assert "removed already" in words(proven_client_of(beto).post(PAGE, {"remove": first}, follow=True))
    client.post(PAGE, {"remove": first})
    assert [get_user(each).pk for each in (on_the_lost_phone, client)] == [None, ana.pk]
    assert [logs_in_with(each).pk for each in (lost, kept)] == [None, ana.pk]


def test_a_player_can_have_ten(ana):
    client = proven_client_of(ana)
    for _ in range(MOST + 1):
        device_of(ana, client)
    assert passkeys_of(ana).count() == 10
    assert "You have 10 passkeys. Remove one" in words(client.get(PAGE))


def test_a_reset_by_mail_removes_the_passkeys_since_one_may_be_an_intruders(ana):
    intruders, client = device_of(with_address(ana)), Client()
    page = client.post(client.get(ask_for_a_reset_link(ana)).url, NEW_PASSWORD, follow=True)
    assert "Any passkey that you did not just use was removed" in words(page)
    assert logs_in_with(intruders).pk is None


def change_the_password(client):
    return client.post("/accounts/password/change/", {"oldpassword": PASSWORD, **NEW_PASSWORD}, follow=True)


def turn_on_the_second_factor(client):
    key = client.get("/accounts/2fa/totp/activate/").context["form"].secret
    return client.post("/accounts/2fa/totp/activate/", {"code": code_of(key)}, follow=True)


@pytest.mark.django_db(transaction=True)  # allauth reports a new second factor only after the commit.
@pytest.mark.parametrize("secure", [change_the_password, turn_on_the_second_factor])
@pytest.mark.parametrize("by_passkey", [True, False])
def test_securing_the_account_leaves_only_a_passkey_that_was_just_used_as_proof(secure, by_passkey):
    player = make_player()
    intruders, own = device_of(player), device_of(player)
    client = own.use(client_of(player), PROOF).client if by_passkey else proven_client_of(player)
    assert "Any passkey that you did not just use was removed" in words(secure(client))
    assert [logs_in_with(each).is_authenticated for each in (intruders, own)] == [False, by_passkey]


def test_the_operators_new_password_removes_the_passkeys(monkeypatch, ana):
    intruders = device_of(ana)
    monkeypatch.setattr("getpass.getpass", lambda prompt: NEW_PASSWORD["password1"])
    assert "Their passkeys are removed" in call_command("changepassword", "ana")
    assert logs_in_with(intruders).pk is None


def test_a_banned_player_gets_to_the_reason_and_their_data_with_a_passkey(ana, mod):
    device = device_of(ana)
    measures.shut_out(mod, "No", ana)
    client = device.use(Client(), LOGIN).client
    assert "Your account is banned" in words(client.get("/inbox/"))
    device.use(client, PROOF)
    assert client.get("/account/data.json").status_code == 200


@pytest.mark.parametrize(
    ("host", "is_secure", "is_offered"),
    [
        ("duelo.example.org", True, True),
        ("localhost:8000", False, True),
        ("duelo.example.org", False, False),
        ("192.168.1.20:8000", False, False),
        ("127.0.0.1:8000", False, False),
        ("[::1]", True, False),
    ],
)
def test_passkeys_are_offered_only_where_browsers_allow_them(db, client, host, is_secure, is_offered):
    page = client.get("/accounts/login/", headers={"Host": host}, secure=is_secure)
    assert ("Use a passkey" in page.text) == is_offered


def test_a_passkey_finishes_a_login_that_waits_for_the_code(ana):
    device = device_of(with_second_factor(ana))
    client = log_in("Ana", next="/inbox/").client
    assert f'action="{LOGIN}?next=/inbox/"' in client.get("/accounts/2fa/authenticate/", secure=True).text
    assert (device.use(client, f"{LOGIN}?next=/inbox/").url, get_user(client)) == ("/inbox/", ana)
    assert client.get("/inbox/").status_code == 200


def test_a_form_that_removes_passkeys_says_so_first_and_the_download_lists_them(ana):
    client, warning = proven_client_of(with_address(ana)), "This also removes your passkeys"
    pages = ["/accounts/password/change/", "/accounts/2fa/totp/activate/", ask_for_a_reset_link(ana)]
    assert not any(warning in client.get(page, follow=True).text for page in pages)
    device_of(ana, client)
    assert all(warning in client.get(page, follow=True).text for page in pages)
    assert [set(each) for each in client.get("/account/data.json").json()["passkeys"]] == [
        {"created_at", "last_used_at"}
    ]
