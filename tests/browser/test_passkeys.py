"""Passkeys with Chromium's virtual authenticator. They need a host name, so these pages are opened at localhost."""

from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from accounts.login.passkeys import passkeys_of
from accounts.models import User
from tests.support.duels import PLAIN, moves, quick_win, table
from tests.support.players import PASSWORD, make_player

AUTHENTICATOR = {"protocol": "ctap2", "transport": "internal", "hasResidentKey": True, "hasUserVerification": True}


@pytest.fixture
def phone(visit, site):
    """A phone with a fingerprint reader, which `touch` makes accept or refuse the finger."""
    me = visit(path=None, phone=True)
    me.site = SimpleNamespace(url=site.url.replace("127.0.0.1", "localhost"))
    devtools = me.context.new_cdp_session(me.page)
    devtools.send("WebAuthn.enable")
    reader = devtools.send("WebAuthn.addVirtualAuthenticator", {"options": AUTHENTICATOR | {"isUserVerified": True}})
    me.touch = lambda is_known: devtools.send("WebAuthn.setUserVerified", reader | {"isUserVerified": is_known})
    return me


def add_a_passkey(me):
    me.page.fill("[name=password]", PASSWORD)
    me.page.keyboard.press("Enter")
    me.button("Añadir una llave de acceso").dblclick()
    expect(me.find("[data-passkey]")).to_have_count(1)


def log_out(me):
    me.go("/account/").button("Salir", "main").click()
    expect(me.find(".log-in")).to_be_visible()


@pytest.mark.smoke
def test_a_player_takes_the_offer_and_later_gets_back_in_with_the_passkey_and_sets_a_new_password(phone):
    phone.go("/accounts/signup/").sign_up("Olvidadiza")
    player = User.objects.get(username="Olvidadiza")
    for _ in range(2):
        quick_win(player, make_player())
    third = table(player, make_player())
    moves(moves(third, third.guest, "roll", "close"), player, *PLAIN[:-1])
    phone.go(third.get_absolute_url()).score(PLAIN[-1].split()[1])
    phone.link("Añadir", "#toasts").click()
    expect(phone.link("Llaves de acceso")).to_be_in_viewport()
    phone.link("Llaves de acceso").click()
    add_a_passkey(phone)
    log_out(phone)

    phone.go("/accounts/login/?next=/inbox/").button("Usar una llave de acceso").click()
    expect(phone.find("h1")).to_have_text("Avisos")
    expect(phone.find("header")).to_contain_text("Olvidadiza")
    log_out(phone)

    phone.go("/accounts/password/reset/").button("Usar una llave de acceso").click()
    expect(phone.find("[name=oldpassword]")).to_be_visible()
    phone.button("Usar una llave de acceso").click()
    expect(phone.find("[name=oldpassword]")).to_have_count(0)
    for field in ("password1", "password2"):
        phone.page.fill(f"[name={field}]", "another-long-secret")
    phone.page.keyboard.press("Enter")
    expect(phone.find("h1")).to_have_text("Mi cuenta")
    assert User.objects.get(pk=player.pk).password != player.password


def test_each_thing_that_can_go_wrong_is_said_and_can_be_tried_again(phone):
    phone.go("/accounts/signup/").sign_up("Torpe")
    add_a_passkey(phone.go("/accounts/passkeys/"))
    phone.button("Añadir una llave de acceso").click()
    expect(phone.find(".passkey .error:visible")).to_have_text(
        "Este dispositivo ya tiene una llave de acceso para tu cuenta."
    )
    log_out(phone)
    button = phone.go("/accounts/login/").button("Usar una llave de acceso")
    phone.touch(is_known=False)
    button.click()
    expect(phone.find(".passkey .error:visible")).to_contain_text("Tu dispositivo no terminó")
    phone.touch(is_known=True)
    phone.page.route("**/passkeys/login/*", lambda route: route.abort("connectionrefused"), times=1)
    button.click()
    expect(phone.find(".passkey .error:visible")).to_contain_text("conexión")
    passkeys_of(User.objects.get(username="Torpe")).delete()
    button.click()
    expect(phone.find(".toast")).to_contain_text("Esa llave de acceso no funcionó")
