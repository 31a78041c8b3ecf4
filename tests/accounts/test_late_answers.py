"""A request can set out before a login and be answered after it, as the check of a name does during a sign-up."""

import pytest

from accounts.models import User
from tests.support.forms import Form
from tests.support.players import PASSWORD, client_of, copy_of


@pytest.mark.parametrize("headers", [{}, {"HX-Request": "true"}])
@pytest.mark.parametrize("path", ["/names/check/?username=Nueva", "/", "/rules/", "/no-such-page/"])
def test_it_changes_neither_the_new_session_nor_the_new_token(db, client, path, headers):
    client.get(client.post("/bots/pip/").url)
    late = copy_of(client)
    client.post("/accounts/signup/", {"username": "Nueva", "password1": PASSWORD})
    assert all(client.cookies[name].value != late.cookies[name].value for name in ("sessionid", "csrftoken"))
    assert not {"sessionid", "csrftoken"} & late.get(path, headers=headers).cookies.keys()


@pytest.mark.parametrize(("method", "path"), [("get", "/inbox/"), ("post", "/push/off/")])
def test_nor_does_it_undo_a_new_password(ana, method, path):
    client = client_of(ana)
    late = copy_of(client)
    new = {"oldpassword": PASSWORD, "password1": "a-new-long-secret", "password2": "a-new-long-secret"}
    client.post("/accounts/password/change/", new)
    assert client.cookies["sessionid"].value != late.cookies["sessionid"].value
    answer = getattr(late, method)(path)
    assert (answer.wsgi_request.user.is_authenticated, "sessionid" in answer.cookies) == (False, False)


def test_a_page_renews_the_token_and_a_fragment_does_not(ana):
    client = client_of(ana)
    client.get("/")
    assert "csrftoken" in client.get("/account/").cookies
    assert "csrftoken" not in client.get("/account/", headers={"HX-Request": "true"}).cookies


def test_logging_out_deletes_the_cookie(ana):
    assert client_of(ana).post("/accounts/logout/").cookies["sessionid"].value == ""


def test_a_double_click_with_the_cookie_of_a_session_that_has_gone_makes_one_visitor(db, client):
    client.cookies["sessionid"] = "gone" * 8
    form = Form(client, "/bots/pip/").with_token()
    first, second = form.send(), form.send()
    assert (first.url, User.objects.filter(is_visitor=True).count()) == (second.url, 1)
