"""Every form in `tests/support/forms.py` is sent twice at once, and with bad values. Pages get bad queries."""

import re
from contextlib import contextmanager
from html import unescape
from urllib.parse import parse_qsl, urljoin, urlsplit

import pytest
from django.apps import apps
from django.contrib import messages
from django.contrib.auth import get_user
from django.contrib.messages.storage.cookie import CookieStorage
from django.core import mail
from django.core.cache import cache
from django.core.management.color import no_style
from django.db import connection, transaction
from django.http import HttpRequest
from django.utils.html import strip_tags

from accounts.models import Block
from lobby.moderation import measures
from lobby.moderation.models import Suspicion
from lobby.moderation.views.reports import file_report
from tests.support import daily
from tests.support.duels import quick_win, table
from tests.support.forms import (
    ACCEPTED,
    CHOICE,
    EMPTY,
    EXPECTATIONS,
    FORBIDDEN,
    FORMS,
    HUGE,
    IGNORED,
    LEADS_HOME,
    MARKUP,
    NUL,
    PLAYER,
    STORED,
    OnThePage,
    always,
)
from tests.support.players import client_of
from tests.support.races import together

pytestmark = pytest.mark.scaled

ERROR = re.compile(
    r'<(p|ul|li) class="(?:toast )?error(?:list[^"]*)?"(?: id="id_(\w+)_error")?[^>]*>(.*?)</\1>', re.DOTALL
)
every_form = pytest.mark.parametrize("key", FORMS, ids="".join)


def errors_on(page):
    """The errors that a page shows, by the name of the field that each stands beside, or by "" for any other."""
    return {field: unescape(strip_tags(words)) for _tag, field, words in ERROR.findall(page.text) if words}


def errors_after(answer):
    """After a redirect, errors wait in a cookie. Reading them there spares drawing the next page, which is slow."""
    if answer.status_code != 302:
        return list(errors_on(answer).values())
    request = HttpRequest()
    request.COOKIES = {name: cookie.value for name, cookie in answer.client.cookies.items()}
    return [str(message) for message in CookieStorage(request) if message.level == messages.ERROR]


def stored():
    """The rows of every table, and the mail that was sent. Plain SQL is several times quicker here than the ORM."""
    rows = {"mail": [(message.to, message.subject) for message in mail.outbox]}
    with connection.cursor() as cursor:
        for model in apps.get_models():
            if model.__name__ not in ("Heartbeat", "Permission", "ContentType"):
                cursor.execute(f"SELECT * FROM {model._meta.db_table} ORDER BY 1")
                rows[model._meta.label] = cursor.fetchall()
    return rows


def outcome_of(form, times):
    """Returns how many rows each table gained, and each answer's status and whether its browser is logged in."""
    before, answers = stored(), together(*[form.send] * times)
    gained = {name: len(rows) - len(before[name]) for name, rows in stored().items() if len(rows) != len(before[name])}
    assert [errors_after(answer) for answer in answers] == [[]] * times
    assert len({answer.get("Location") for answer in answers}) == 1
    return gained, {(answer.status_code, get_user(answer.client).is_authenticated) for answer in answers}


@pytest.fixture
def committing_db(django_db_setup, django_db_blocker):
    """Threads see only committed rows. `transactional_db` would do, but it rebuilds the permissions after each test."""
    with django_db_blocker.unblock():
        yield
        tables = connection.introspection.django_table_names(only_existing=True)
        tables = [name for name in tables if not name.startswith(("auth_", "django_content_type"))]
        connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), tables))


@pytest.mark.slow
@every_form
def test_a_form_sent_twice_at_once_has_one_effect_and_both_get_its_answer(committing_db, key):
    gained, answers = outcome_of(FORMS[key]().with_token(), times=1)
    assert {status for status, _ in answers} <= {200, 302}
    assert outcome_of(FORMS[key]().with_token(), times=2) == (gained, answers)


@contextmanager
def undone_afterwards():
    cache.clear()  # The cache counts wrong passwords, and remembers answers for a second click.
    mail.outbox.clear()
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def check_refusal(page, fields, words):
    """The page gives the reason in the right place, and blames nothing else."""
    errors = errors_on(page)
    places = [""] if isinstance(words, OnThePage) else fields
    assert words in errors.get(places[0], ""), errors
    assert set(errors) <= set(places)


def next_page(answer, status=200):
    """The page on which the browser ends up. Whatever was typed, the page must show it only as text."""
    if answer.status_code == 302:
        answer = answer.client.get(urljoin(answer.wsgi_request.path, answer.url), follow=True)
    assert answer.status_code == status
    assert MARKUP not in answer.text
    return answer


def check_answer(form, fields, value, expected, before):
    answer = form.send(**dict.fromkeys(fields, value))
    after = stored()
    is_accepted = expected in (ACCEPTED, STORED, LEADS_HOME)
    if is_accepted:
        assert (answer.status_code, errors_after(answer)) == (302, [])
        assert not urlsplit(answer.url).netloc
        assert after != before
    else:
        assert after == before

    if expected is STORED:
        assert any(value in row for rows in after.values() for row in rows)
        next_page(answer, 403 if form.path.startswith("/appeals/") else 200)  # A banned player is shown the ban.
    elif expected is LEADS_HOME:
        assert answer.url == "/"
    elif expected is IGNORED:
        assert errors_on(next_page(answer)) == {}
    elif expected is FORBIDDEN:
        assert answer.status_code == 403
    elif not is_accepted:
        check_refusal(next_page(answer), fields, expected)


@pytest.mark.slow
@every_form
def test_a_bad_value_is_refused_with_its_reason_unless_the_field_allows_it(db, subtests, key):
    form = FORMS[key]().with_token()
    assert set(form.fields) <= set(EXPECTATIONS[key]), "Name the kind of each field in the form's @form line."
    mail.outbox.clear()
    before = stored()
    for field, kind in EXPECTATIONS[key].items():
        # A new password is typed twice, or the only complaint would be that the two differ.
        fields = [field, "password2"] if field == "password1" and "password2" in form.fields else [field]
        for value, expected in kind.items():
            with subtests.test(field=field, value=value[:20]), undone_afterwards():
                check_answer(form, fields, value, expected, before)


class Shows(str):
    """The page has no error and has these words, so the bad value was ignored."""

    __slots__ = ()


class Lacks(str):
    """The page has no error and lacks these words, so the bad value was searched for and matched nothing."""

    __slots__ = ()


BAD_REQUEST = 400
SEARCH = always(Lacks("Beto")) | {EMPTY: Shows("Beto"), NUL: OnThePage("Null characters are not allowed.")}
FILTER = SEARCH | {NUL: BAD_REQUEST}  # A filter is set by a link, so there is no field for an error to stand beside.
NOT_A_MOVE = OnThePage("That is not a move.")
# The moderator Moda asks for these. She has beaten Beto, who has a daily card and a table, and is under suspicion.
QUERIES = {
    "/": {"new": always(Shows("New game"))},
    "/tables/opponent/": {"opponent": always(Shows("Only they can accept"))},
    "/tables/all/": {"page": always(Shows("Beto"))},
    "/inbox/": {"new": always(Shows("Inbox"))},
    "/names/": {"invite": always(Lacks("Beto"))},
    "/names/all/": {"opponent": always(Lacks("Beto"))},
    "/people/": {"q": PLAYER | {EMPTY: Shows("Beto"), MARKUP: Lacks("Beto")}, "page": always(Shows("Beto"))},
    "/fairness/": {"duel": always(OnThePage("There is no duel at that link.")) | {EMPTY: Shows("Check a duel")}},
    "/leaderboard/": {"page": always(Shows("Beto")), "followed": always(Lacks("Beto"))},
    "/daily/": {"page": always(Shows("Beto")), "month": always(Shows("Beto")), "followed": always(Lacks("Beto"))},
    "/offline/": {"language": always(Shows('lang="en"'))},
    "/players/Moda/duels/": {
        "opponent": PLAYER | {EMPTY: Shows("Beto")},
        "outcome": CHOICE | {EMPTY: Shows("Beto")},
        "page": always(Shows("Beto")),
    },
    "/duels/{duel}/replay/": {"round": always(Shows('"start": 0'))},
    "/duels/{duel}/retry/host/2/": {"move": always(NOT_A_MOVE)},
    "/duels/{duel}/retry/host/2/?move=roll": {"keep": always(NOT_A_MOVE) | {EMPTY: Shows("data-grade")}},
    "/admin/duels/duel/{duel}/": {"_changelist_filters": always(Shows("Beto"))},
    "/admin/duels/duel/": {"q": SEARCH, "about": FILTER},
    "/admin/accounts/user/": {"q": SEARCH, "p": always(Shows("Beto")), "o": always(Shows("Beto"))},
    "/admin/moderation/report/": {"q": SEARCH, "about": FILTER, "done": FILTER},
    "/admin/moderation/suspicion/": {"q": SEARCH, "done": FILTER},
    "/admin/accounts/measure/": {"q": SEARCH},
}


@pytest.mark.slow
def test_a_bad_query_is_refused_with_its_reason_or_ignored_or_finds_nothing(mod, beto, cleo, subtests):
    duel, client = quick_win(mod, beto), client_of(mod)
    daily.card(beto, "roll", "score chance", "close")
    table(beto)
    measures.warn(mod, "Why", beto)
    file_report(cleo, beto, "", "name")
    Suspicion.objects.create(kind="perfect", player=beto, figure=1, duels=20)
    for route, kinds in QUERIES.items():
        path, _, query = route.format(duel=duel.pk).partition("?")
        for field, kind in kinds.items():
            for value, expected in kind.items():
                with subtests.test(route=route, field=field, value=value[:20]):
                    answer = client.get(path, dict(parse_qsl(query)) | {field: value})
                    page = next_page(answer, 400 if expected == BAD_REQUEST else 200)
                    if isinstance(expected, Shows | Lacks):
                        assert errors_on(page) == {}
                        assert (expected in page.text) == isinstance(expected, Shows)
                    elif expected != BAD_REQUEST:
                        check_refusal(page, [field], expected)


@pytest.mark.parametrize("value", [HUGE, NUL, MARKUP], ids=["huge", "nul", "markup"])
@pytest.mark.parametrize("field", ["max", "before", "page"])
def test_a_bad_query_to_the_api_gets_400_and_is_told_what_is_allowed(client, ana, field, value):
    answer = client.get("/api/daily/2020-01-01/" if field == "page" else "/api/players/Ana/duels/", {field: value})
    assert answer.status_code == 400
    assert f"'{field}' is " in answer.json()["error"]


@pytest.mark.parametrize("value", [EMPTY, HUGE, NUL, MARKUP], ids=["empty", "huge", "nul", "markup"])
def test_the_login_page_shows_its_form_whatever_page_is_to_follow(db, client, value):
    page = next_page(client.get("/accounts/login/", {"next": value}))
    assert errors_on(page) == {}
    assert 'name="login"' in page.text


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
    assert Block.objects.count() == 1
