"""Web push, against a stand-in on loopback."""

import json
from datetime import timedelta
from functools import partial
from itertools import pairwise
from unittest.mock import patch

import pytest
from django.utils import timezone
from django.utils.http import urlsafe_base64_decode
from py_vapid import Vapid

from accounts.models import Delivery, Device, PushKey
from accounts.notices import outbox
from accounts.notices.inbox import notify
from accounts.notices.mail.channel import MAIL
from accounts.notices.push import channel, devices, keys
from accounts.notices.push.channel import PUSH
from accounts.players.data import erase
from config import settings as real_settings
from config.operations import status
from duels.models.terms import Clock
from duels.notices import VOID
from duels.services.reminders import remind
from lobby.moderation import measures
from lobby.services.invitations import invite
from lobby.services.tables import join
from tests.support.downloads import export
from tests.support.duels import moves, quick_win, table
from tests.support.players import PASSWORD, client_of, log_in, make_player, with_address
from tests.support.push import SILENCE, PushService
from tests.support.races import together
from tests.support.services import wait_for

pytestmark = pytest.mark.scaled


def send_all():
    """Until every answer is noted."""
    wait_for(lambda: PUSH.send_due() or not PUSH._under_way)


@pytest.fixture(autouse=True)
def _nothing_under_way():
    yield
    PUSH._under_way.clear()


@pytest.mark.parametrize(
    ("endpoint", "is_known"),
    [
        ("https://fcm.googleapis.com/fcm/send/a1:B_2-c", True),
        ("https://android.googleapis.com/gcm/send/a", True),
        ("https://updates.push.services.mozilla.com/wpush/v2/gAAA==", True),
        ("https://web.push.apple.com/QAbc", True),
        ("https://wns2-par02p.notify.windows.com/w/?token=Aw%2bB%3d", True),
        ("https://jmt17.google.com/fcm/send/a1:B_2-c", True),
        ("https://jmt18.google.com/fcm/send/a", False),
        ("https://a.jmt17.google.com/fcm/send/a", False),
        ("https://www.google.com/fcm/send/a", False),
        ("http://fcm.googleapis.com/a", False),
        ("https://fcm.googleapis.com:444/a", False),
        ("https://fcm.googleapis.com.example.org/a", False),
        ("https://fcm.googleapis.com@example.org/a", False),
        ("https://example.org\\@fcm.googleapis.com/a", False),
        ("https://example.org\\.push.apple.com/a", False),
        ("https://example.org/.push.apple.com/a", False),
        ("https://example.org#.notify.windows.com/a", False),
        ("https://notpush.apple.com/a", False),
        ("https://storage.googleapis.com/a", False),
        ("https://fcm.googleapis.com/a\n", False),
        ("https://fcm.googleapis.com/ñ", False),
        ("https://127.0.0.1/a", False),
    ],
)
def test_only_the_known_services_are_accepted(settings, endpoint, is_known):
    settings.PUSH_SERVICES = real_settings.PUSH_SERVICES
    assert devices.is_push_service(endpoint) == is_known


def test_the_stand_in_decrypts_a_reminder_that_is_signed_and_in_the_players_language(clock, ana, beto, push_service):
    browser, client = push_service.browser(), client_of(ana)
    assert client.post("/push/", browser.subscription, headers={"Accept-Language": "es"}).status_code == 200
    duel = moves(table(beto, ana, clock=Clock.LONG), ana, "roll")
    clock.run(hours=70, minutes=30)
    remind()
    send_all()
    [(message, headers)] = browser.pushes
    text = "Tu tarjeta contra Beto se cierra en menos de 2 horas."
    assert message == {"text": text, "address": duel.get_absolute_url(), "language": "es"}
    assert (headers["ttl"], Delivery.objects.count()) == ("5400", 0)
    token, key = headers["authorization"].removeprefix("vapid t=").split(",k=")
    claims = json.loads(urlsafe_base64_decode(token.split(".")[1]))
    assert (key, claims["aud"]) == (client.get("/push/").json()["key"], push_service.url)
    assert Vapid.verify(headers["authorization"])


@pytest.mark.parametrize("status", [404, 410])
def test_a_dead_subscription_is_dropped_and_the_players_others_stay(ana, beto, push_service, status, caplog):
    _dead, alive = push_service.subscribe(ana, status), push_service.subscribe(ana)
    table(ana, beto)
    send_all()
    assert [each.endpoint for each in ana.devices.all()] == [alive.subscription["endpoint"]]
    assert (alive.texts, Delivery.objects.count(), caplog.text) == (["Beto sat down at your table."], 0, "")


@pytest.mark.parametrize(
    ("answer", "seconds"),
    [
        ((429, {"Retry-After": "600"}), 600),
        ((406, {"Retry-After": "900"}), 900),
        ((429, {"Retry-After": "soon"}), 15),
        (503, 15),
    ],
)
def test_a_busy_service_is_asked_again_when_it_says(clock, ana, beto, push_service, answer, seconds, caplog):
    browser = push_service.subscribe(ana, answer)
    table(ana, beto)
    for pause, pushes in [(0, 1), (seconds - 1, 1), (1, 2), (3600, 2)]:
        clock.run_unswept(seconds=pause)
        send_all()
        assert len(browser.pushes) == pushes
    assert ("is tried again" in caplog.text, browser.path in caplog.text) == (True, False)


@pytest.mark.parametrize("status", [404, 410])
def test_an_endpoint_that_its_service_dropped_is_refused_and_a_fresh_one_is_taken(ana, beto, push_service, status):
    dead, fresh, client = push_service.browser(status), push_service.browser(), client_of(ana)
    client.post("/push/", dead.subscription)
    table(ana, beto)
    send_all()
    assert (client.post("/push/", dead.subscription).status_code, ana.devices.count()) == (410, 0)
    assert client.get("/push/").json()["endpoint"] is None
    client.post("/push/", fresh.subscription)
    assert client.get("/push/").json()["endpoint"] == fresh.subscription["endpoint"]
    assert client_of(ana).get("/push/").json()["endpoint"] is None  # That is another login.


def claims_in(authorization):
    return json.loads(urlsafe_base64_decode(authorization.split(".")[1]))


def test_each_service_gets_one_valid_token_that_is_renewed_at_most_once_an_hour(clock, ana, push_service):
    with PushService() as other:
        browsers = {service.url: service.subscribe(ana) for service in (push_service, other)}
        first_used = {url: {} for url in browsers}
        for minutes in range(0, 15 * 60, 50):
            notify(ana.pk, VOID)
            send_all()
            for url, browser in browsers.items():
                token = browser.pushes.pop().headers["authorization"]
                first_used[url].setdefault(token, minutes)
                assert claims_in(token)["aud"] == url
                assert 3600 < claims_in(token)["exp"] - timezone.now().timestamp() < 24 * 3600
            clock.go_down_for(minutes=50)
    for tokens in first_used.values():
        assert min(later - earlier for earlier, later in pairwise(tokens.values())) >= 60


@pytest.mark.django_db(transaction=True)
def test_processes_that_need_or_renew_a_token_at_once_share_one_which_outlives_them(clock):
    ask, tokens = partial(keys.authorization_for, "https://push.example.org/a"), []
    for _ in range(2):
        tokens += {*together(*[ask] * 4), ask()}
        clock.go_down_for(hours=3)
    assert len(tokens) == len(set(tokens)) == 2


def test_a_new_key_signs_a_new_token(db):
    keys.authorization_for("https://push.example.org/a")
    PushKey.objects.all().delete()
    assert keys.authorization_for("https://push.example.org/a").endswith(f"k={keys.public_key()}")


def test_a_refusal_is_final_and_a_redirect_is_not_followed(ana, beto, push_service):
    elsewhere = push_service.browser()
    for answer in (413, (307, {"Location": elsewhere.subscription["endpoint"]})):
        push_service.subscribe(ana, answer)
    table(ana, beto)
    send_all()
    assert (PUSH.backlog().count(), ana.devices.count(), elsewhere.pushes) == (0, 2, [])


def test_a_service_that_answers_nothing_at_all_is_tried_again_later(ana, beto, push_service):
    push_service.subscribe(ana, SILENCE)
    table(ana, beto)
    with patch.object(channel, "SECONDS_TO_ANSWER", 0.1):
        send_all()
    assert timezone.now() < PUSH.backlog().get().due_at < timezone.now() + timedelta(seconds=16)


@pytest.mark.thorough
def test_a_service_that_hangs_holds_up_no_other_notice_and_only_so_many_threads(ana, beto, push_service):
    with PushService() as hanging, patch.object(channel, "SECONDS_TO_ANSWER", 60):
        stuck = []
        for player in [make_player() for _ in range(outbox.AT_ONCE_TO_EACH_SERVER + 4)]:
            stuck.append(hanging.subscribe(player, SILENCE))
            table(player, make_player())
        browser = push_service.subscribe(ana)
        table(ana, beto)
        wait_for(lambda: PUSH.send_due() or browser.pushes)
        assert sum(len(each.pushes) for each in stuck) == outbox.AT_ONCE_TO_EACH_SERVER


def test_old_news_is_not_pushed(clock, ana, beto, push_service):
    browser = push_service.subscribe(ana)
    invite(table(beto, clock=Clock.LONG), beto, ana)
    clock.go_down_for(hours=25)
    send_all()
    assert (browser.pushes, Delivery.objects.count()) == ([], 0)


def test_after_logging_out_on_a_shared_device_it_gets_nothing_not_even_what_was_waiting(ana, beto, push_service):
    shared, own, client = push_service.browser(), push_service.subscribe(ana), log_in("Ana").client
    client.post("/push/", shared.subscription)
    table(ana, beto)
    client.post("/accounts/logout/")
    invite(table(beto), beto, ana)
    send_all()
    assert (len(shared.pushes), len(own.pushes)) == (0, 2)


def test_a_browser_gets_only_the_notices_of_whoever_subscribed_last(ana, beto, cleo, push_service):
    browser = push_service.browser()
    client_of(ana).post("/push/", browser.subscription)
    table(ana, cleo)
    for _ in range(2):
        client_of(beto).post("/push/", browser.subscription)
    invite(table(cleo), cleo, beto)
    send_all()
    assert browser.texts == ["Cleo invites you to a duel."]


@pytest.mark.parametrize("ending", ["password", "expiry", "ban", "deletion", "switch"])
def test_whatever_else_ends_a_login_ends_its_pushes(clock, ana, beto, mod, push_service, ending):
    browser, client = push_service.browser(), client_of(ana)
    client.post("/push/", browser.subscription)
    table(ana, beto)
    new = {"oldpassword": PASSWORD, "password1": "another-long-secret", "password2": "another-long-secret"}
    {
        "password": lambda: client_of(ana).post("/accounts/password/change/", new),
        "expiry": lambda: client.session.model.objects.update(expire_date=timezone.now()),
        "ban": lambda: measures.shut_out(mod, "No", ana),
        "deletion": lambda: erase(ana),
        "switch": lambda: client.post("/push/off/"),
    }[ending]()
    send_all()
    assert browser.pushes == []


@pytest.mark.parametrize(
    "spoilt",
    [{"endpoint": "ftp://127.0.0.1:1/a"}, {"p256dh": "B" + "A" * 86}, {"p256dh": "ñ"}, {"auth": "AAAA"}, {"auth": ""}],
)
def test_a_bad_subscription_is_refused_in_words(ana, push_service, spoilt, client):
    subscription = push_service.browser().subscription
    answer = client_of(ana).post("/push/", subscription | spoilt)
    assert (answer.status_code, answer.json()["error"].endswith("."), Device.objects.count()) == (400, True, 0)
    assert client.post("/push/", subscription).status_code == 403


def test_a_player_keeps_their_latest_devices_which_status_and_the_download_show_without_secrets(ana, push_service):
    browsers = [push_service.subscribe(ana) for _ in range(devices.MOST_DEVICES + 1)]
    assert {each.endpoint for each in ana.devices.all()} == {each.subscription["endpoint"] for each in browsers[1:]}
    assert len(export(ana)["push_devices"]) == status.counts()["players"]["push_devices"] == devices.MOST_DEVICES
    assert not any(value in str(export(ana)) for value in browsers[-1].subscription.values())


@pytest.mark.django_db(transaction=True)
def test_processes_that_need_the_key_at_once_make_one():
    assert (len(set(together(*[keys.public_key] * 4))), PushKey.objects.count()) == (1, 1)


def test_a_player_chooses_topics_for_push_and_for_mail_apart(ana, beto, push_service, mailoutbox):
    browser, client = push_service.subscribe(with_address(ana)), client_of(ana)
    client.post("/account/", {"wants_mail": "on", "topics": ["", "push:results", "mail:seated", "nonsense"]})
    client.post("/account/", {"wants_mail": "on"})  # as a script written for the release does
    quick_win(ana, beto)
    send_all()
    MAIL.send_due()
    assert [text.split(",")[0] for text in browser.texts] == ["You beat Beto"]
    assert [mail.subject for mail in mailoutbox] == ["[Duelo] Beto sat down at your table."]
    assert 'value="push:results" aria-labelledby="by-1 topic-3" checked' in client.get("/account/").text


@pytest.mark.django_db(transaction=True)
def test_logging_out_while_a_notice_is_written_fails_neither(push_service):
    for _ in range(8):
        host, guest = make_player(), make_player()
        client, duel = client_of(host), table(host)
        client.post("/push/", push_service.browser().subscription)
        together(partial(client.post, "/accounts/logout/"), partial(join, duel, guest))
        assert (host.devices.count(), host.notices.count()) == (0, 1)
