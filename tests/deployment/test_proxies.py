"""Caddy and nginx, each from the files that `duelo install` writes for it."""

from contextlib import contextmanager

import httpx
import pytest
from django.template.loader import render_to_string
from playwright.sync_api import expect

from tests.browser.visitor import Visitor
from tests.support import web
from tests.support.installed import Service, installed_once, run
from tests.support.players import PASSWORD
from tests.support.programs import SAMPLE_BOT
from tests.support.proxies import Caddy, Nginx
from tests.support.server import ROOT, migrated_site
from tests.support.services import free_port


@pytest.fixture(scope="module", params=[Caddy, Nginx])
def front(request, tmp_path_factory):
    root, port = tmp_path_factory.mktemp("front"), free_port()
    options = ["--root", root, "--port", free_port(), "--proxy", request.param.__name__.lower(), "--yes"]
    assert run(installed_once(), "install", f"localhost:{port}", "ana@example.org", *options).returncode == 0
    (root / "var/lib").mkdir(parents=True)
    migrated_site(root / "var/lib/duelo")
    with Service(root) as server, request.param(root, port) as front:
        front.server = server
        yield front


def test_a_round_is_played_over_tls(front, browser):
    me = Visitor(browser, front, ignore_https_errors=True)
    sockets = []
    me.page.on("websocket", lambda socket: sockets.append(socket.url))
    me.go("/accounts/signup/").sign_up("Segura")
    me.page.wait_for_function("() => navigator.serviceWorker.controller")
    me.new_game()
    me.roll()
    me.score("chance")
    assert (sockets[-1].startswith("wss://"), me.total() >= 5, me.errors) == (True, True, [])
    assert {cookie["name"] for cookie in me.context.cookies() if cookie["secure"]} >= {"sessionid", "csrftoken"}
    me.context.close()


def test_a_programs_stream_passes_line_by_line_and_the_wheel_has_the_sample_bot(front, browser):
    me = Visitor(browser, front, ignore_https_errors=True)
    me.go("/accounts/signup/").sign_up("Autora")
    me.go("/account/programs/").page.fill("[name=name]", "Robi")
    me.page.keyboard.press("Enter")
    headers = {"Authorization": f"Bearer {me.find('[data-token]').inner_text()}"}
    assert me.go("/api/docs/").find("#bot").text_content() == SAMPLE_BOT.read_text()
    me.context.close()
    with (
        web.Client(verify=front.trust, headers=headers) as client,
        client.stream("GET", f"{front.url}/api/events/") as answer,
    ):
        assert next(answer.iter_lines()) == '{"type":"heartbeat"}'


def test_limits_count_the_address_that_the_proxy_saw_whatever_the_client_claims(front):
    def statuses(address, count):
        transport = httpx.HTTPTransport(verify=front.trust, local_address=address)
        with web.Client(base_url=front.url, transport=transport) as client:
            claims = ({"X-Forwarded-For": f"192.0.2.{n}", "X-Forwarded-Proto": "http"} for n in range(count))
            return {client.get("/api/players/x/duels/", headers=claim).status_code for claim in claims}

    assert (statuses("127.0.0.2", 41), statuses("127.0.0.3", 1)) == ({404, 429}, {404})


@pytest.mark.parametrize("content", [b"x" * 70_000, [b"x" * 70_000]], ids=["announced", "chunked"])
def test_a_large_body_is_refused(front, content):
    assert web.post(f"{front.url}/accounts/login/", content=content, verify=front.trust).status_code == 413


@contextmanager
def restarting(front):
    front.server.stop()
    try:
        yield
    finally:
        front.server.start()


def test_the_configuration_of_nginx_holds_the_current_offline_page():
    page = render_to_string("offline.html", {"languages": ["es", "en"], "method": "$request_method"})
    page = "\n".join(line.strip() for line in page.splitlines() if line.strip())
    assert f"return 503 '{page}';" in (ROOT / "docs/deploy/nginx.conf").read_text(), f"Put this into it:\n{page}"


def test_during_a_restart_every_address_gets_the_offline_page_and_no_link_is_logged(front):
    paths = ["/", "/duels/abc/record.json", "/mail/unsubscribe/?token=secret", "/accounts/confirm-email/secret/"]
    with restarting(front):
        answers = [web.get(front.url + path, verify=front.trust, headers={"Referer": paths[-1]}) for path in paths]
    assert {(each.status_code, each.headers["Content-Type"][:9]) for each in answers} == {(503, "text/html")}
    assert all("Sin conexión" in each.text and "No connection" in each.text for each in answers)
    assert {(each.headers["Cache-Control"], each.headers["Retry-After"]) for each in answers} == {("no-store", "5")}
    assert "secret" not in front.log


def test_the_offline_page_comes_back_by_itself_with_or_without_the_worker_and_repeats_no_form(front, browser):
    plain, sender = (Visitor(browser, front, ignore_https_errors=True, service_workers="block") for _ in range(2))
    with_worker, forms_sent = Visitor(browser, front, ignore_https_errors=True), []
    with_worker.go("/").page.wait_for_function("() => navigator.serviceWorker.controller")
    sender.go("/accounts/signup/")
    sender.page.on("request", lambda request: request.method == "POST" and forms_sent.append(request.url))
    for field, value in {"username": "Paciente", "password1": PASSWORD}.items():
        sender.page.fill(f"[name={field}]", value)
    with restarting(front):
        for visitor, headings in ((plain, ["Sin conexión", "No connection"]), (with_worker, ["Sin conexión"])):
            assert visitor.page.goto(f"{front.url}/rules/#jokers").status == 503
            expect(visitor.find("h1")).to_have_text(headings)
            expect(visitor.find("strong").first).to_be_hidden()
        sender.find("main [type=submit]").click()
        expect(sender.page.get_by_text("will not be sent again")).to_be_visible()
    for visitor in (plain, with_worker):
        expect(visitor.find("h1")).to_have_text(["Cómo se juega"])
        assert visitor.page.url == f"{front.url}/rules/#jokers"
    expect(sender.find("[name=username]")).to_be_visible()
    assert (len(forms_sent), web.get(f"{front.url}/players/Paciente/", verify=front.trust).status_code) == (1, 404)
    for visitor in (plain, with_worker, sender):
        visitor.context.close()
