"""Asking for permission, the service worker, and a tab that is hidden. No browser here has a push service."""

import json

import pytest
from playwright.sync_api import expect

from accounts.models import Delivery, Device
from lobby.moderation import measures
from tests.support.duels import quick_win, table
from tests.support.players import PASSWORD, make_moderator, make_player, make_player_with_a_real_hash
from tests.support.server import Server
from tests.support.sockets import post
from tests.support.staged_site import STAGED

# The browser's own prompt and subscription, as they behave for somebody who says yes.
PUSH_API = """
const note = (name) => localStorage.setItem(name, Number(localStorage.getItem(name)) + 1);
Object.defineProperty(Notification, "permission", { get: () => (localStorage.asked ? "granted" : "default") });
Notification.requestPermission = async () => (note("asked"), "granted");
// Each unsubscribing brings the next subscription, while there is one.
const offers = %s;
PushManager.prototype.subscribe = PushManager.prototype.getSubscription = async () => {
    const { endpoint, ...keys } = offers[Math.min(Number(localStorage.getItem("unsubscribed")), offers.length - 1)];
    return { toJSON: () => ({ endpoint, keys }), unsubscribe: async () => note("unsubscribed") };
};
"""
SET_HIDDEN = """(hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""
AS_SAFARI_ON_IOS = "delete window.PushManager; navigator.standalone = false;"
AS_PLAIN_HTTP = "Object.defineProperty(window, 'isSecureContext', { value: false });"


@pytest.fixture(scope="module")
def site_options():
    return STAGED


def with_push(me, *browsers):
    offers = json.dumps([browser.subscription for browser in browsers])
    me.context.add_init_script(f"if (window.PushManager) {{ {PUSH_API % offers} }}")
    return me


def installed(me):
    me.page.wait_for_function("() => navigator.serviceWorker.controller")
    return me


def test_it_is_offered_on_opening_a_table_and_then_a_hidden_tab_is_told(site, visit, push_service):
    player, browser = make_player(), push_service.browser()
    me = with_push(visit(player, None), browser).go("/")
    duel_id = me.new_game()
    assert me.page.evaluate("localStorage.asked") is None
    me.button("Avísame").click()
    me.button("Activar las notificaciones").click()
    expect(me.find("#push")).to_contain_text("están activadas", use_inner_text=True)
    me.page.keyboard.press("Escape")
    expect(me.button("Avísame")).to_be_hidden()

    me.page.evaluate(SET_HIDDEN, True)
    guest = make_player()
    post(site, f"/duels/{duel_id}/join/", guest)
    me.wait_until(lambda: browser.pushes)
    message = {"text": f"{guest} se sentó a tu mesa.", "address": f"/duels/{duel_id}/", "language": "es"}
    assert (browser.pushes[0].message, me.page.title()[0]) == (message, "●")
    expect(me.find("#inbox")).to_have_attribute("data-unread", "1")
    me.page.evaluate(SET_HIDDEN, False)
    expect(me.find("#inbox")).to_have_attribute("data-unread", "0")


def test_a_hidden_tab_goes_to_its_rematch_only_once_it_is_in_view_and_until_then_i_am_told(site, visit, push_service):
    duel = quick_win(make_player(), make_player())
    browser = push_service.subscribe(duel.host)
    me = visit(duel.host, duel.get_absolute_url())
    me.button("Ofrecer la revancha").click()
    expect(me.find("#withdraw-rematch")).to_be_visible()
    me.page.evaluate(SET_HIDDEN, True)
    post(site, f"/duels/{duel.pk}/rematch/agree/", duel.guest)
    me.wait_until(lambda: browser.pushes)
    assert (browser.texts, me.duel_id()) == ([f"{duel.guest} accepted the rematch."], duel.pk)
    me.page.evaluate(SET_HIDDEN, False)
    me.page.wait_for_url(site.url + browser.pushes[0].message["address"])


@pytest.mark.parametrize("page", ["table", "inbox"])
def test_a_page_that_opens_in_a_background_tab_reads_nothing_until_it_is_in_view(visit, page):
    duel = table(make_player(), make_player())
    me = visit(duel.host, None)
    me.context.add_init_script(
        f"({SET_HIDDEN})(true); addEventListener('duelo:connected', () => window.joined = 1, true)"
    )
    me.go(duel.get_absolute_url() if page == "table" else "/inbox/").page.wait_for_function("() => window.joined")
    me.page.wait_for_load_state("networkidle")
    assert not duel.host.notices.get().read
    me.page.evaluate(SET_HIDDEN, False)
    me.wait_until(lambda: duel.host.notices.get().read)
    expect(me.find("#inbox")).to_have_attribute("data-unread", "0")


def test_an_inbox_in_view_is_read_and_a_toast_in_view_withdraws_its_push(site, visit, push_service):
    player = table(make_player(), make_player()).host
    browser, me = push_service.subscribe(player), visit(player, "/inbox/")
    me.wait_until(lambda: player.notices.get().read)
    expect(me.find("#notices .tag")).to_have_text("Nuevo")
    with me.page.expect_websocket() as opening:
        me.go("/rules/")
    opening.value.wait_for_event("framereceived")
    post(site, f"/duels/{table(player).pk}/join/", make_player())
    expect(me.find("[data-notice=seated]")).to_be_visible()
    me.wait_until(lambda: not Delivery.objects.filter(player=player).exists())
    assert browser.pushes == []


def dropped_by_its_service(me, player):
    """Notifications are turned on, and the first push finds the subscription gone."""
    me.go("/account/").button("Activar las notificaciones").click()
    expect(me.button("Desactivar las notificaciones")).to_be_visible()
    me.page.evaluate(SET_HIDDEN, True)
    table(player, make_player())
    me.wait_until(lambda: not player.devices.exists())
    return me


@pytest.mark.parametrize("page", ["account", "waiting table"])
def test_a_subscription_that_its_service_dropped_is_replaced_by_a_fresh_one(visit, push_service, page):
    player, fresh = make_player(), push_service.browser()
    me = dropped_by_its_service(with_push(visit(player, None), push_service.browser(410), fresh), player)
    me.go("/account/" if page == "account" else table(player).get_absolute_url())
    expect(me.find("html")).to_have_attribute("data-push", "on")
    assert [device.endpoint for device in player.devices.all()] == [fresh.subscription["endpoint"]]


def test_a_browser_that_has_only_the_dropped_subscription_says_that_notifications_are_off(visit, push_service):
    player = make_player()
    me = dropped_by_its_service(with_push(visit(player, None), push_service.browser(404)), player)
    me.page.evaluate(SET_HIDDEN, False)
    expect(me.button("Activar las notificaciones")).to_be_visible()
    expect(me.find("[data-push-error]")).to_contain_text("suscripción")


@pytest.mark.parametrize("is_handed_over", [True, False])
def test_the_worker_registers_the_subscription_that_replaces_an_old_one(visit, push_service, is_handed_over):
    player, browser = make_player(), push_service.browser()
    [worker] = installed(visit(player)).context.service_workers
    worker.evaluate(
        """async ([{ endpoint, ...keys }, isHandedOver]) => {
            const subscription = { toJSON: () => ({ endpoint, keys }) };
            if (!isHandedOver) PushManager.prototype.subscribe = async () => subscription;
            let work;
            const fields = { newSubscription: isHandedOver ? subscription : null, waitUntil: (it) => (work = it) };
            dispatchEvent(Object.assign(new Event("pushsubscriptionchange"), fields));
            await work;
        }""",
        [browser.subscription, is_handed_over],
    )
    assert [device.endpoint for device in player.devices.all()] == [browser.subscription["endpoint"]]


def test_a_subscription_comes_back_after_a_suspension(visit, push_service):
    player, moderator = make_player(), make_moderator()
    me = with_push(visit(player, None), push_service.browser()).go("/account/")
    me.button("Activar las notificaciones").click()
    expect(me.button("Desactivar las notificaciones")).to_be_visible()
    suspension, first = measures.shut_out(moderator, "No", player), player.devices.get().added_at
    me.go("/").page.wait_for_function("() => localStorage.unsubscribed && !localStorage.push")
    measures.undo(moderator, "Sorry", suspension)
    me.go("/").wait_until(lambda: player.devices.get().added_at > first)


def test_a_shared_device_forgets_who_logged_out_and_does_not_subscribe_the_next(visit, push_service):
    first, second = make_player_with_a_real_hash(), make_player_with_a_real_hash()
    me = with_push(visit(None, None), push_service.browser())

    def log_in(player):
        me.go("/accounts/login/?next=/account/")
        me.page.fill("[name=login]", player.username)
        me.page.fill("[name=password]", PASSWORD)
        me.find("main [type=submit]").click()

    def log_out():
        me.find("#me").click()
        me.button("Salir").click()
        expect(me.link("Entrar", "header")).to_be_visible()

    log_in(first)
    me.button("Activar las notificaciones").click()
    expect(me.button("Desactivar las notificaciones")).to_be_visible()
    log_out()
    me.page.wait_for_function("() => localStorage.unsubscribed")
    log_in(second)
    expect(me.button("Activar las notificaciones")).to_be_visible()
    assert not Device.objects.filter(player__in=[first, second]).exists()
    log_out()
    log_in(first)
    me.wait_until(first.devices.exists)
    me.button("Desactivar las notificaciones").click()
    me.wait_until(lambda: not first.devices.exists())


@pytest.mark.parametrize(("script", "words"), [(AS_SAFARI_ON_IOS, "pantalla de inicio"), (AS_PLAIN_HTTP, "https")])
def test_where_it_cannot_work_the_page_says_what_would_and_offers_no_button(visit, script, words):
    duel = table(make_player())
    me = visit(duel.host, None, phone=True)
    me.context.add_init_script(script)
    me.go(duel.get_absolute_url()).button("Avísame").click()
    expect(me.find("#push")).to_contain_text(words, use_inner_text=True)
    expect(me.find("[data-action=push-on]")).to_be_hidden()


def test_the_worker_shows_a_push_and_a_tap_opens_its_page(site, visit):
    me = installed(visit(make_player(), permissions=["notifications"]))
    [worker] = me.context.service_workers
    message = {"text": "<b>Beto</b> te invita.", "address": "/inbox/", "language": "es"}
    # A headless browser can show none, and opens a window only on a real tap.
    shown, opened = worker.evaluate(
        """async (message) => {
            const send = (event) => new Promise((waitUntil) => dispatchEvent(Object.assign(event, { waitUntil })));
            registration.showNotification = async (title, options) => options;
            clients.openWindow = async (url) => url;
            const shown = await send(new PushEvent("push", { data: JSON.stringify(message) }));
            const notification = { data: shown.data, close() {} };
            return [shown, await send(Object.assign(new Event("notificationclick"), { notification }))];
        }""",
        message,
    )
    assert (shown["body"], shown["lang"], opened) == (message["text"], "es", f"{site.url}/inbox/")


def test_offline_it_shows_a_page_of_its_own_and_has_stored_none_of_the_players(site, visit):
    player = make_player()
    with Server.on_test_database() as own:
        me = visit(player, None)
        me.site = own
        installed(me.go("/")).go("/account/")
        with me.page.expect_request_finished(
            lambda request: "hx-request" in request.headers
        ):  # its list, once connected
            me.go("/inbox/")
    me.go("/account/")
    expect(me.find("h1")).to_have_text("Sin conexión")
    stored = me.page.evaluate(
        """async () => {
            const stores = await Promise.all((await caches.keys()).map((name) => caches.open(name)));
            const answers = await Promise.all(stores.map((store) => store.matchAll()));
            return Promise.all(answers.flat().map((answer) => answer.text()));
        }"""
    )
    assert [("Sin conexión" in page, player.username in page) for page in stored] == [(True, False)]
    with own:
        expect(me.find("h1")).to_have_text("Mi cuenta")
        me.page.goto("about:blank")
    assert [error for error in me.errors if "status of 503" not in error] == []
    me.errors.clear()
