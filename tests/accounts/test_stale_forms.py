"""A form that is older than the login is offered again, and a form from another site never is."""

import re
from html import unescape

import pytest
from django.test import Client

from tests.support.forms import Form
from tests.support.players import PASSWORD, client_of, copy_of, log_in

OUR_PAGE = {"Origin": "http://testserver", "Referer": "http://testserver/accounts/password/change/"}


@pytest.fixture
def stale(ana, client):
    """A browser in which Ana has logged in, and the token of a page from before that."""
    token = Form(client, "").with_token().fields
    log_in("Ana", client)
    return copy_of(client, enforce_csrf_checks=True), token


def test_a_page_that_arrives_after_a_login_does_not_spoil_the_next_form(ana, client):
    client.get("/rules/")
    late = copy_of(client).get("/rules/")
    log_in("Ana", client)
    form = Form(client, "/account/", {"time_zone": "UTC"}).with_token()
    client.cookies.update(late.cookies)
    assert form.send().status_code == 302


def test_it_is_offered_again_with_all_that_was_typed(stale, ana):
    browser, token = stale
    typed = {"time_zone": "Europe/Madrid", "topics": ['"><b>', "push:seated"]}
    page = browser.post("/account/", token | typed, headers=OUR_PAGE).text
    ana.refresh_from_db()
    assert (ana.time_zone, "You are logged in as Ana" in page, "<b>" in page) == ("", True, False)
    again = {}
    for name, value in re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', page.partition("</main>")[0]):
        again.setdefault(name, []).append(unescape(value))
    assert again["topics"] == typed["topics"]
    browser.post("/account/", again, headers=OUR_PAGE)
    ana.refresh_from_db()
    assert ana.time_zone == "Europe/Madrid"


def test_a_password_is_asked_for_again_and_never_written_into_a_page(stale):
    browser, token = stale
    form = token | {"oldpassword": PASSWORD, "password1": "a-new-long-secret", "password2": "a-new-long-secret"}
    page = browser.post("/accounts/password/change/", form, headers=OUR_PAGE, follow=True).text
    assert ("nothing was changed" in page, PASSWORD in page, "a-new-long-secret" in page) == (True, False, False)
    assert log_in("Ana").status_code == 302


def test_a_browser_that_keeps_no_cookies_is_told_why_it_cannot_log_in(ana):
    form = {"csrfmiddlewaretoken": "a" * 64, "login": "Ana", "password": PASSWORD}
    answer = Client(enforce_csrf_checks=True).post("/accounts/login/", form, headers=OUR_PAGE)
    assert (answer.status_code, "cookies are turned off" in answer.text, PASSWORD in answer.text) == (403, True, False)


@pytest.mark.parametrize("headers", [{}, {"Origin": "null"}, {"Origin": "http://testserver.example.org"}])
def test_a_form_from_elsewhere_is_refused_and_not_offered(stale, headers):
    browser, token = stale
    answer = browser.post("/account/", token | {"time_zone": "Europe/Madrid"}, headers=headers)
    assert (answer.status_code, "<form" in answer.text) == (403, False)


def test_one_players_page_does_not_act_for_the_next_player(ana, beto, cleo):
    client_of(beto).post("/players/Cleo/follow/", {"page_was_for": ana.pk})
    client_of(ana).post("/players/Cleo/follow/", {"page_was_for": ana.pk})
    assert (ana.follows.count(), beto.follows.count()) == (1, 0)


@pytest.mark.parametrize(
    ("path", "fields", "is_told"),
    [
        ("/accounts/login/", {"login": "Beto", "password": PASSWORD}, True),
        ("/accounts/signup/", {"username": "Nueva", "password1": PASSWORD}, True),
        ("/accounts/login/", {"login": "ana", "password": PASSWORD}, False),
    ],
)
def test_a_second_tabs_login_says_whose_account_the_browser_is_in(ana, beto, path, fields, is_told):
    page = client_of(ana).post(path, fields, follow=True)
    assert (page.wsgi_request.user, "already logged in as Ana" in page.text) == (ana, is_told)
