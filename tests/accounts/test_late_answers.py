"""A request can set out before a login and be answered after it, as the check of a name does during a sign-up."""

import pytest
from allauth.account.internal.flows import password_change
from django.contrib.sessions.models import Session
from django.utils import timezone

from accounts.models import User
from tests.support.forms import Form
from tests.support.players import PASSWORD, client_of, copy_of
from tests.support.tournaments import opened

NEW_PASSWORD = {"oldpassword": PASSWORD, "password1": "a-new-long-secret", "password2": "a-new-long-secret"}


@pytest.mark.parametrize("headers", [{}, {"HX-Request": "true"}])
@pytest.mark.parametrize("path", ["/names/check/?username=Nueva", "/", "/rules/", "/no-such-page/"])
def test_it_changes_neither_the_new_session_nor_the_new_token(db, client, path, headers):
    client.get(client.post("/bots/pip/").url)
    late = copy_of(client)
    client.post("/accounts/signup/", {"username": "Nueva", "password1": PASSWORD})
    assert all(client.cookies[name].value != late.cookies[name].value for name in ("sessionid", "csrftoken"))
    assert not {"sessionid", "csrftoken"} & late.get(path, headers=headers).cookies.keys()


@pytest.mark.parametrize("runs_first", [True, False])
@pytest.mark.parametrize("method", ["get", "post"])
def test_a_second_scan_of_a_code_leaves_the_new_player_logged_in(db, client, method, runs_first):
    link = f"{opened().get_absolute_url()}join/"
    client.get(link, follow=True)
    scan = getattr(copy_of(client), method)
    early = runs_first and scan(link)
    client.post("/accounts/signup/", {"username": "Nueva", "password1": PASSWORD})
    client.cookies.update((early or scan(link)).cookies)
    assert str(client.get("/rules/").wsgi_request.user) == "Nueva"


def test_a_tab_that_starts_the_browsers_first_session_does_not_undo_a_login(ana, client):
    client.get("/accounts/login/")
    late = copy_of(client)
    client.post("/accounts/login/", {"login": ana.username, "password": PASSWORD})
    client.cookies.update(late.post("/bots/pip/").cookies)
    assert client.get("/rules/").wsgi_request.user == ana


def test_a_browser_that_never_got_the_answer_can_log_in_again(ana, client):
    client.post("/bots/pip/")
    for browser in (copy_of(client), client):
        browser.post("/accounts/login/", {"login": ana.username, "password": PASSWORD})
    assert client.get("/rules/").wsgi_request.user == ana


@pytest.mark.parametrize(("method", "path"), [("get", "/inbox/"), ("post", "/push/off/")])
def test_one_that_finds_a_password_half_changed_deletes_no_cookie(ana, monkeypatch, method, path):
    client, answers = client_of(ana), []
    late, renew_the_session = copy_of(client), password_change.update_session_auth_hash

    def after_the_late_one(*arguments):
        answers.append(getattr(late, method)(path))
        renew_the_session(*arguments)

    monkeypatch.setattr(password_change, "update_session_auth_hash", after_the_late_one)
    client.post("/accounts/password/change/", NEW_PASSWORD)
    client.cookies.update(answers[0].cookies)
    assert client.get("/rules/").wsgi_request.user == ana


@pytest.mark.parametrize(("method", "path"), [("get", "/inbox/"), ("post", "/push/off/")])
def test_nor_does_it_undo_a_new_password(ana, method, path):
    client = client_of(ana)
    late = copy_of(client)
    client.post("/accounts/password/change/", NEW_PASSWORD)
    assert client.cookies["sessionid"].value != late.cookies["sessionid"].value
    answer = getattr(late, method)(path)
    assert (answer.wsgi_request.user.is_authenticated, "sessionid" in answer.cookies) == (False, False)


def test_only_a_browser_without_a_token_is_sent_one(ana):
    client = client_of(ana)
    assert ["csrftoken" in client.get("/account/").cookies for _ in range(2)] == [True, False]


def test_logging_out_deletes_the_cookie(ana):
    assert client_of(ana).post("/accounts/logout/").cookies["sessionid"].value == ""


@pytest.mark.parametrize("has_a_row", [True, False])
def test_a_double_click_with_the_cookie_of_a_session_that_has_gone_makes_one_visitor(ana, has_a_row):
    client = client_of(ana)
    Session.objects.update(expire_date=timezone.now())
    if not has_a_row:
        client.session.clear_expired()
    form = Form(client, "/bots/pip/").with_token()
    first, second = form.send(), form.send()
    assert (first.url, User.objects.filter(is_visitor=True).count()) == (second.url, 1)
