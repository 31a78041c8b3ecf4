"""The Back button brings back no secret, and after logging out no page of the player's."""

from urllib.parse import urlsplit

import pytest
from allauth.account.forms import default_token_generator
from allauth.account.models import EmailConfirmationHMAC
from allauth.account.utils import user_pk_to_url_str
from django.contrib.sessions.models import Session
from django.urls import get_resolver, resolve
from playwright.sync_api import Error, expect

from accounts.models import User
from lobby.moderation.group import appoint
from tests.site.test_access import routes_of
from tests.support.duels import table
from tests.support.players import PASSWORD, code_of, make_player, make_player_with_a_real_hash, with_address

CLUB_CODE, NEW_PASSWORD, UNSENT = "the-clubs-own-code", "another-long-secret", "typed-but-never-sent"
# This runs before the page's own scripts, so it sees a frozen page exactly as it thaws.
WATCH = """
window.contents = () => document.body.innerHTML + [...document.querySelectorAll("input")].map(field => field.value);
addEventListener("pageshow", ({persisted}) => {
  window.wasFrozen = persisted;
  if (persisted) sessionStorage.thawed = (sessionStorage.thawed ?? "") + contents();
  window.isShown = true;
});
addEventListener("pagehide", () => window.isShown = false);
"""


@pytest.fixture(scope="module")
def launch_options():
    return {"ignore_default_args": ["--disable-back-forward-cache"]}


@pytest.fixture(scope="module")
def site_options():
    return {"DUELO_SIGNUP_CODE": CLUB_CODE}


class Tab:
    """It remembers the addresses that it has asked for, and can walk through its history."""

    def __init__(self, visitor):
        self.visitor, self.page, self.paths, self.posts = visitor, visitor.page, set(), 0
        self.page.add_init_script(WATCH)
        self.page.on("request", self._note)
        self.devtools = visitor.context.new_cdp_session(self.page)

    def _note(self, request):
        self.paths.add(urlsplit(request.url).path)
        self.posts += request.method == "POST"

    def fill(self, path=None, **fields):
        """Every password is left showing, which makes it a text field."""
        if path:
            self.visitor.go(path)
        for name, value in fields.items():
            self.page.fill(f"[name={name}]", value)
        for button in self.visitor.find("[data-reveal]").all():
            button.click()
        return self

    def send(self):
        with self.page.expect_navigation():
            self.visitor.find("main [type=submit]").last.click()

    def log_out(self):
        self.visitor.go("/accounts/logout/")
        self.send()

    def ask(self, expression):
        """Through DevTools, because Playwright loses track of a page that comes out of the back/forward cache."""
        answer = self.devtools.send("Runtime.evaluate", {"expression": expression, "returnByValue": True})
        return answer["result"].get("value")

    def back(self):
        """What the earlier page holds once it has settled, with whatever it held as it thawed."""
        history = self.devtools.send("Page.getNavigationHistory")
        self.ask("window.isShown = false")
        self.devtools.send(
            "Page.navigateToHistoryEntry", {"entryId": history["entries"][history["currentIndex"] - 1]["id"]}
        )
        self.visitor.wait_until(self._has_settled)
        return self.ask("contents() + JSON.stringify([localStorage, sessionStorage])")

    def _has_settled(self):
        try:
            return self.ask("window.isShown && document.body.children.length > 0")
        except Error:  # The page is being replaced.
            return False

    def prove_that_the_cache_is_on(self):
        self.visitor.go("/rules/")
        # A service worker that takes over empties the cache, so that must be over first.
        self.visitor.wait_until(lambda: self.ask("Boolean(navigator.serviceWorker.controller)"))
        self.visitor.go("/fairness/").go("/leaderboard/")
        self.back()
        why_not = self.ask("JSON.stringify(performance.getEntriesByType('navigation')[0].notRestoredReasons)")
        assert self.ask("[location.pathname, wasFrozen]") == ["/fairness/", True], why_not

    def all_the_way_back(self):
        while self.devtools.send("Page.getNavigationHistory")["currentIndex"] > 1:
            yield self.back()


def assert_none_comes_back(tab, secrets):
    posts, pages = tab.posts, 0
    for contents in tab.all_the_way_back():
        assert [secret for secret in secrets if secret in contents] == [], tab.ask("location.href")
        pages += 1
    assert (pages > 0, tab.posts) == (True, posts), "no form is sent again"


def marks_of(player):
    """What only a page made for this player has: their name in the site's header, or in the admin's."""
    return [f'<span translate="no">{player.username}</span>', f"<strong>{player.username}</strong>"]


def account_routes():
    """Where the site has its own view in front of allauth's, both have the same route."""
    return {route for route in routes_of(get_resolver()) if route.startswith(("account/", "accounts/"))}


def route_of(path):
    match = resolve(path)
    for name, value in match.kwargs.items():
        path = f"<{name}>".join(path.rsplit(str(value), 1))
    return path[1:]


@pytest.mark.parametrize(
    "logs_out", [pytest.param(False, id="logged in"), pytest.param(True, id="logged out", marks=pytest.mark.release)]
)
def test_back_through_every_account_page_finds_no_secret(visit, logs_out):
    tab, name = Tab(visit(path=None)), f"Reservada{int(logs_out)}"
    tab.prove_that_the_cache_is_on()
    me, downloads = tab.visitor, []
    tab.page.on("download", lambda download: downloads.append(download))
    tab.fill("/accounts/signup/", code=CLUB_CODE, username="Nadie", password1=UNSENT)
    tab.fill("/accounts/login/", login="Nadie", password=PASSWORD).send()  # A refused form stays in the history.
    tab.fill(password=UNSENT)
    tab.fill("/accounts/signup/", code=CLUB_CODE, username=name, password1=PASSWORD).send()
    player = User.objects.get(username=name)
    appoint(player)
    address = with_address(player, verified=False).emailaddress_set.get()
    me.go(f"/accounts/confirm-email/{EmailConfirmationHMAC(address).key}/")
    tab.send()
    tab.fill("/accounts/password/change/", oldpassword=PASSWORD, password1=NEW_PASSWORD, password2=UNSENT).send()
    tab.fill(oldpassword=PASSWORD, password1=NEW_PASSWORD, password2=NEW_PASSWORD).send()
    tab.fill("/accounts/2fa/totp/activate/", password=NEW_PASSWORD).send()
    key = me.find("#totp-key").inner_text()
    picture = me.find(".qr").get_attribute("src")
    tab.fill(code=code_of(key)).send()
    codes = me.find(".codes code").all_inner_texts()
    tab.log_out()
    tab.fill("/accounts/login/", login=name, password=NEW_PASSWORD).send()
    tab.fill(code=codes[0]).send()
    tab.fill("/accounts/2fa/reauthenticate/", code=codes[1])
    tab.fill("/accounts/2fa/recovery-codes/", code=codes[2]).send()
    expect(me.find(".codes")).to_contain_text(codes[3])
    tab.fill("/account/delete/", password=NEW_PASSWORD, code=codes[3])
    me.go("/account/data/")
    me.wait_until(lambda: downloads, 90)  # The download has a low priority, and other tests may keep both cores busy.
    tab.page.evaluate("location = '/accounts/2fa/recovery-codes/download/'")
    me.wait_until(lambda: len(downloads) == 2)
    player.refresh_from_db()
    reset_key = default_token_generator.make_token(player)
    tab.fill(f"/accounts/password/reset/key/{user_pk_to_url_str(player)}-{reset_key}/", password1=UNSENT)
    # These take no secret today. A new route must be listed here or, if it takes or shows one, be used above.
    for path in [
        *("password/reset", "password/reset/done", "password/reset/key/done", "password/set", "email", "inactive"),
        *("confirm-email", "login/code/confirm", "reauthenticate/code", "reauthenticate/code/confirm"),
        *("2fa", "2fa/totp/deactivate", "2fa/recovery-codes/generate"),
        *("passkeys", "passkeys/login", "passkeys/confirm"),
    ]:
        me.go(f"/accounts/{path}/")
    me.go("/account/").go("/account/face/").go("/admin/").go("/admin/accounts/user/").go("/leaderboard/")
    of_programs = {route for route in account_routes() if "programs" in route}  # The next test has these.
    assert (
        account_routes() - of_programs - {route_of(path) for path in tab.paths if path.startswith("/account")} == set()
    )

    secrets = [CLUB_CODE, PASSWORD, NEW_PASSWORD, UNSENT, key, picture, reset_key, *codes]
    if logs_out:
        tab.log_out()
        secrets += [*marks_of(player), address.email]
    assert len(tab.devtools.send("Page.getNavigationHistory")["entries"]) < 50, "Chromium would forget the first pages"
    assert_none_comes_back(tab, secrets)
    assert len(downloads) == 2, "going back downloads nothing"


def test_back_finds_no_programs_token(visit):
    tab, tokens = Tab(visit(path=None)), []
    tab.prove_that_the_cache_is_on()
    tab.fill("/accounts/signup/", code=CLUB_CODE, username="Autora", password1=PASSWORD).send()
    tab.fill("/account/programs/", name="Reservado").send()
    tokens.append(tab.visitor.find("[data-token]").inner_text())
    tab.visitor.button("Cambiar el token").click()
    with tab.page.expect_navigation():
        tab.visitor.find("#confirmed").click()
    tokens.append(tab.visitor.find("[data-token]").inner_text())
    tab.visitor.go("/rules/")
    assert len(set(tokens)) == 2
    assert_none_comes_back(tab, tokens)


@pytest.mark.parametrize("ending", ["ended elsewhere", "deleted", "another player"])
def test_no_page_of_a_players_comes_back_once_their_session_is_over(visit, ending):
    player = make_player_with_a_real_hash()
    appoint(player)
    tab = Tab(visit(player, path=None))
    tab.visitor.go("/").wait_until(lambda: tab.ask("Boolean(navigator.serviceWorker.controller)"))
    for path in ("/rules/", "/account/", "/leaderboard/", "/admin/", "/admin/moderation/report/", "/admin/duels/duel/"):
        tab.visitor.go(path)
        assert any(mark in tab.ask("contents()") for mark in marks_of(player))
    if ending == "ended elsewhere":  # The browser's cookies stay as they are, so it has no reason to drop a page.
        Session.objects.all().delete()
    elif ending == "deleted":
        tab.fill("/account/delete/", password=PASSWORD).send()
    else:
        tab.log_out()
        tab.fill("/accounts/login/", login=make_player_with_a_real_hash().username, password=PASSWORD).send()
    assert_none_comes_back(tab, [*marks_of(player), PASSWORD])


def test_back_returns_to_a_table_with_its_kept_dice_and_logging_out_forgets_them(visit):
    duel = table(make_player(), make_player())
    tab = Tab(visit(duel.host, path=None))
    me = tab.visitor.go(duel.get_absolute_url())
    me.roll()
    me.die(0).click()
    me.go("/leaderboard/")
    tab.back()
    expect(me.die(0)).to_have_attribute("data-kept", "true")
    me.roll()
    assert duel.pk in tab.ask("JSON.stringify(sessionStorage)")
    tab.log_out()
    assert duel.pk not in tab.ask("JSON.stringify([localStorage, sessionStorage])")


def test_a_frozen_account_page_thaws_empty_and_loads_afresh(visit):
    """Whether Chromium freezes a `no-store` page changes between versions, so the test removes that header."""

    def without_no_store(route):
        answer = route.fetch()
        route.fulfill(response=answer, headers=answer.headers | {"cache-control": "no-cache"})

    tab = Tab(visit(path=None, service_workers="block"))
    tab.page.route("**/accounts/login/", without_no_store)
    tab.fill("/accounts/login/", login="Nadie", password=UNSENT).visitor.go("/rules/")
    assert UNSENT not in tab.back()
    assert tab.ask("[sessionStorage.thawed, document.forms[0].password.value]") == ["", ""]


def test_a_refused_password_cannot_be_sent_again_by_reloading(visit):
    tab = Tab(visit(path=None))
    tab.fill("/accounts/login/", login="Nadie", password=PASSWORD).send()
    tab.page.reload()
    assert tab.posts == 1


def test_a_password_that_met_an_error_page_cannot_be_sent_again_by_reloading(visit):
    tab = Tab(visit(path=None))
    tab.fill("/accounts/login/", login="Nadie", password=PASSWORD).visitor.context.clear_cookies()
    tab.send()
    expect(tab.visitor.find("main")).to_contain_text("tienes las cookies desactivadas")
    tab.visitor.errors.clear()  # The browser logs the 403.
    tab.page.reload()
    assert tab.posts == 1
