"""The prompt for the password or the code names what will follow, and does only that."""

import pytest
from allauth.mfa.utils import is_mfa_enabled

from lobby.moderation import measures
from tests.support.players import PASSWORD, client_of, code_of, with_address, with_second_factor

PROOF = {"password": PASSWORD}


def ask_to_add(client, address):
    return client.post("/accounts/email/", {"email": address, "action_add": ""}).url


@pytest.mark.parametrize("has_a_second_factor", [False, True])
def test_it_names_the_address_also_after_a_wrong_answer(ana, mailoutbox, has_a_second_factor):
    client = client_of(with_second_factor(ana) if has_a_second_factor else ana)
    prompt = ask_to_add(client, "Thief@example.org")
    assert "a link goes to thief@example.org" in client.get(prompt).text
    refused = client.post(prompt, {"password": "wrong", "code": "000000"})
    assert "a link goes to thief@example.org" in refused.text
    assert mailoutbox == []
    client.post(refused.context["action_url"], PROOF | {"code": code_of()})
    assert [mail.to for mail in mailoutbox] == [["thief@example.org"]]


@pytest.mark.parametrize(
    ("method", "path", "words"),
    [
        ("get", "/account/data/", "all your data is downloaded"),
        ("get", "/account/data.json", "all your data is downloaded"),
        ("get", "/accounts/2fa/totp/deactivate/", "you can turn off your second factor"),
        ("post", "/accounts/2fa/totp/deactivate/", "your second factor is turned off"),
        ("get", "/accounts/2fa/recovery-codes/", "your recovery codes are shown"),
        ("get", "/accounts/2fa/recovery-codes/download/", "your recovery codes are downloaded"),
        ("get", "/accounts/2fa/recovery-codes/generate/", "you can get new recovery codes"),
        ("post", "/accounts/2fa/recovery-codes/generate/", "the old ones stop working"),
    ],
)
def test_it_names_every_other_action(ana, client, method, path, words):
    with_second_factor(ana)
    client.post("/accounts/login/", {"login": "Ana", **PROOF})
    client.post("/accounts/2fa/authenticate/", {"code": code_of(step=-1)})
    prompt = getattr(client, method)(path).url
    assert words in client.get(prompt).text
    client.post(prompt, {"code": code_of()})
    assert is_mfa_enabled(ana) == (words != "your second factor is turned off")


def test_a_second_tab_does_not_change_what_the_first_one_confirms(ana, mailoutbox):
    client = client_of(ana)
    first = ask_to_add(client, "ana@example.org")
    ask_to_add(client, "thief@example.org")
    client.post(first, PROOF)
    assert [mail.to for mail in mailoutbox] == [["ana@example.org"]]


def test_a_prompt_that_names_no_address_adds_none(ana):
    client = client_of(ana)
    ask_to_add(client, "thief@example.org")
    client.post("/accounts/reauthenticate/?next=/accounts/email/", PROOF)
    assert not ana.emailaddress_set.exists()


def test_an_old_prompt_does_nothing_and_says_so(clock, ana):
    client = client_of(ana)
    prompt = ask_to_add(client, "thief@example.org")
    clock.run(minutes=16)
    assert "nothing was changed" in client.post(prompt, PROOF, follow=True).text
    assert not ana.emailaddress_set.exists()


def test_a_prompt_counts_once_and_only_for_its_own_player(ana, beto, mailoutbox):
    client = client_of(ana)
    prompt = ask_to_add(client, "new@example.org")
    client_of(beto).post(prompt, PROOF)
    client.post(prompt, PROOF)
    ana.emailaddress_set.get().remove()
    client.post(prompt, PROOF)
    assert (len(mailoutbox), ana.emailaddress_set.count(), beto.emailaddress_set.count()) == (1, 0, 0)


def test_a_ban_stops_an_action_that_was_waiting(mod, ana):
    client = client_of(ana)
    prompt = ask_to_add(client, "new@example.org")
    measures.shut_out(mod, "No", ana)
    client.post(prompt, PROOF)
    assert not ana.emailaddress_set.exists()


@pytest.mark.parametrize("has_a_new_one", [False, True])
def test_a_verified_address_is_removed_with_proof_and_is_told(ana, mailoutbox, has_a_new_one):
    client = client_of(with_address(ana))
    if has_a_new_one:
        ana.emailaddress_set.create(email="new@example.org")
    assert "Remove this address" in client.get("/accounts/email/").text
    prompt = client.post("/accounts/email/", {"email": "ana@example.org", "action_remove": ""}).url
    assert "ana@example.org is removed from your account" in client.get(prompt).text
    assert ana.emailaddress_set.filter(verified=True).exists()
    client.post(prompt, PROOF, follow=True)
    assert not ana.emailaddress_set.filter(email="ana@example.org").exists()
    assert [(mail.to, mail.subject) for mail in mailoutbox] == [
        (["ana@example.org"], "[Duelo] Your e-mail address was removed")
    ]
