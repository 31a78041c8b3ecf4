"""The configuration in docs/deploy, with only its name, ports and certificate changed."""

import subprocess
from contextlib import contextmanager

import pytest
from django.template.loader import render_to_string
from playwright.sync_api import expect

from tests.browser.visitor import Visitor
from tests.support import web
from tests.support.players import PASSWORD
from tests.support.server import ROOT, Server, own_site
from tests.support.services import free_port, is_listening, program, wait_for


class Front:
    def __init__(self):
        self.port = free_port()
        self.url = f"https://localhost:{self.port}"


@pytest.fixture(scope="module")
def front(tmp_path_factory):
    nginx, front, tmp_path = program("nginx", "/usr/sbin"), Front(), tmp_path_factory.mktemp("front")
    certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout privkey.pem -out fullchain.pem"
    subprocess.run([program("openssl"), *certificate.split()], cwd=tmp_path, check=True, capture_output=True)
    with Server(**own_site(tmp_path / "site", DUELO_PUBLIC_URL=front.url, DUELO_PROXIES="127.0.0.1")) as server:
        site = (ROOT / "docs/deploy/nginx.conf").read_text()
        for old, new in {
            "/etc/letsencrypt/live/duelo.example.org": tmp_path,
            "duelo.example.org": "localhost",
            "listen 80": f"listen 127.0.0.1:{free_port()}",
            "listen 443": f"listen 127.0.0.1:{front.port}",
            ":8000": f":{server.port}",
        }.items():
            site = site.replace(old, str(new))
        folders = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        whole = f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {folders}\n{site} }}"
        (tmp_path / "nginx.conf").write_text(whole)
        front.server, front.log = server, tmp_path / "nginx.log"
        command = [nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]
        with front.log.open("w") as log, subprocess.Popen(command, stderr=log) as process:
            wait_for(lambda: is_listening(front.port))
            yield front
            process.terminate()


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


@contextmanager
def restarting(front):
    front.server.stop()
    try:
        yield
    finally:
        front.server.start()


def test_the_configuration_holds_the_current_offline_page():
    page = render_to_string("offline.html", {"languages": ["es", "en"], "method": "$request_method"})
    page = "\n".join(line.strip() for line in page.splitlines() if line.strip())
    assert f"return 503 '{page}';" in (ROOT / "docs/deploy/nginx.conf").read_text(), f"Put this into it:\n{page}"


def test_during_a_restart_every_address_gets_the_offline_page_and_no_link_is_logged(front):
    paths = ["/", "/duels/abc/record.json", "/mail/unsubscribe/?token=secret", "/accounts/confirm-email/secret/"]
    with restarting(front):
        answers = [web.get(front.url + path, verify=False) for path in paths]
    assert {(each.status_code, each.headers["Content-Type"]) for each in answers} == {(503, "text/html")}
    assert all("Sin conexión" in each.text and "No connection" in each.text for each in answers)
    assert "secret" not in front.log.read_text()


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
    assert (len(forms_sent), web.get(f"{front.url}/players/Paciente/", verify=False).status_code) == (1, 404)
    for visitor in (plain, with_worker, sender):
        visitor.context.close()
