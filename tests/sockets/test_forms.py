"""Every form that the route walk finds: sent twice at once, and with each field spoilt."""

import re
from collections import Counter
from urllib.parse import urljoin

import pytest
from django.apps import apps
from django.core import mail
from django.core.cache import cache
from django.db import transaction

from tests.support.duels import quick_win
from tests.support.forms import FORMS
from tests.support.players import client_of, make_moderator, make_player
from tests.support.races import together

SPOILT = ["", "x" * 5000, "9" * 5000, f"{'x' * 60}@{'y' * 60}.{'y' * 60}.{'y' * 60}.{'y' * 20}.org", "a\0b", "http://["]
every_form = pytest.mark.parametrize("set_up", FORMS.values(), ids=["".join(key) for key in FORMS])


def rows():
    return Counter({model.__name__: model.objects.count() for model in apps.get_models()}, sent=len(mail.outbox))


def outcome_of(form, times):
    """What changed, and what each browser then sees."""
    before, answers = rows(), together(*[form.send] * times)
    changes = rows()
    changes.subtract(before)
    seen = set()
    for answer in answers:
        page = answer.client.get(urljoin(form.path, answer.url), follow=True) if answer.status_code == 302 else answer
        is_refused = bool(re.search('class="(toast )?error(list)?"', page.text))
        seen.add((answer.status_code, page.status_code, page.wsgi_request.user.is_authenticated, is_refused))
    return {name: change for name, change in changes.items() if change and name != "Heartbeat"}, seen


@pytest.mark.thorough
@pytest.mark.django_db(transaction=True)
@every_form
def test_a_form_sent_twice_at_once_has_one_effect_and_both_get_its_answer(set_up):
    once = outcome_of(set_up().with_token(), times=1)
    assert [(page, is_refused) for _, page, _, is_refused in once[1]] == [(200, False)]
    assert outcome_of(set_up().with_token(), times=2) == once


@pytest.mark.thorough
@every_form
def test_no_field_that_is_too_long_empty_or_holds_a_nul_breaks_a_form(db, set_up):
    form = set_up().with_token()
    for field in form.fields:
        for value in SPOILT:
            cache.clear()
            with transaction.atomic():
                assert form.send(**{field: value}).status_code < 500, field
                transaction.set_rollback(True)


@pytest.mark.thorough
def test_no_query_breaks_a_page(db):
    moderator = make_moderator()
    duel, client = quick_win(moderator, make_player()), client_of(moderator)
    lists = ["moderation/report", "moderation/suspicion", "accounts/user", "accounts/measure", "duels/duel"]
    for path, fields in {
        "/": "invite",
        "/tables/all/": "page",
        "/inbox/": "new",
        "/names/": "invite",
        "/names/all/": "opponent",
        "/fairness/": "duel",
        "/leaderboard/": "page followed",
        "/daily/": "page month followed",
        "/api/daily/2026-01-01/": "page",
        "/offline/": "language",
        "/accounts/login/": "next",
        f"/players/{moderator}/duels/": "opponent outcome page",
        f"/api/players/{moderator}/duels/": "max before",
        f"/duels/{duel.pk}/replay/": "round",
        f"/duels/{duel.pk}/retry/host/2/": "move keep",
        f"/admin/duels/duel/{duel.pk}/": "_changelist_filters",
        **{f"/admin/{each}/": "q p o about done" for each in lists},
    }.items():
        for field in fields.split():
            for value in SPOILT:
                assert client.get(path, {field: value}).status_code < 500, (path, field)


@pytest.mark.parametrize(
    "content_type",
    [
        "application/x-www-form-urlencoded; charset=utf-16",
        "multipart/form-data; boundary=x; charset=hex",
        "multipart/form-data",
    ],
)
def test_a_form_that_cannot_be_read_gets_400(db, content_type):
    client = client_of(None)
    client.cookies["csrftoken"] = "a" * 32
    client.handler.enforce_csrf_checks = True
    assert client.generic("POST", "/accounts/login/", b"login=a", content_type).status_code == 400


def test_a_nul_in_the_session_cookie_is_a_visitor(db, client):
    page = client.get("/", headers={"Cookie": 'sessionid="abcdefgh\\000ijk"'})
    assert (page.status_code, page.wsgi_request.user.is_authenticated) == (200, False)


def test_a_late_second_click_with_the_first_answers_cookies_gets_that_answer_but_another_browser_does_not(db):
    form = FORMS["accounts/2fa/authenticate/", ""]().with_token()
    first = form.send()
    assert form._replace(client=first.client).send().url == first.url == "/"
    assert form._replace(client=client_of(None)).send().status_code == 403


def test_a_page_may_send_the_same_form_again_after_another(db):
    block = FORMS["players/<name>/block/", ""]().with_token()
    for path in (block.path, block.path.replace("block", "unblock"), block.path):
        block._replace(path=path).send()
    assert rows()["Block"] == 1
