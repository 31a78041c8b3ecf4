"""Deleting an account leaves its name and address nowhere in the database, not even inside a session."""

import re
import time
from importlib import import_module

import pytest
from django.contrib.sessions.models import Session
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from accounts.jobs import JOBS
from tests.support.players import PASSWORD, client_of, log_in, make_player, with_address, with_second_factor

NAME_OR_ADDRESS = re.compile("zacar|next@example", re.IGNORECASE)


@pytest.fixture
def zacarias(db):
    return with_address(make_player("Zacarías"))


def dump():
    """Every row of every table. A session is compressed and signed, so it is decoded too."""
    with connection.cursor() as cursor:
        tables = connection.introspection.table_names()
        rows = [cursor.execute(f'SELECT * FROM "{table}"').fetchall() for table in tables]
    return repr([rows, [session.get_decoded() for session in Session.objects.all()]])


def delete(player):
    assert client_of(player).post("/account/delete/", {"password": PASSWORD}).status_code == 302


def tidy_up():
    for job in JOBS:
        if job.work.__name__ == "tidy_sessions":
            job.work()


def test_no_session_keeps_them_whoever_it_belongs_to(zacarias, ana):
    log_in("Zacarías").client.post("/accounts/email/", {"email": "next@example.org", "action_add": ""})
    Client().post("/accounts/password/reset/", {"email": "zacarias@example.org"})
    Client().post("/players/Zacarías/follow/")
    Client().post("/tables/", {"against": "player", "opponent": "zacarias"})
    log_in(with_second_factor(ana).username, next="/players/Zacar%C3%ADas/")
    assert NAME_OR_ADDRESS.search(dump())
    delete(zacarias)
    assert not NAME_OR_ADDRESS.findall(dump())


def test_a_press_about_somebody_else_still_counts(zacarias, ana, beto, client):
    login = client.post("/players/Beto/follow/").url
    tidy_up()
    delete(zacarias)
    client.post(login, {"login": "Ana", "password": PASSWORD}, follow=True)
    assert ana.follows.get().followed == beto


def test_a_press_that_has_expired_leaves_the_session(clock, zacarias, client):
    client.post("/players/Zacarías/follow/")
    clock.go_down_for(minutes=61)
    tidy_up()
    assert "press" not in client.session


@pytest.mark.parametrize("server_has_tidied", [False, True])
def test_sessions_of_an_earlier_version_lose_them_and_stay_logged_in(zacarias, ana, server_has_tidied):
    clients = [client_of(zacarias), client_of(ana)]
    for session in (client.session for client in clients):
        session["account_authentication_methods"] = [{"method": "password", "at": time.time(), "username": "Zacarías"}]
        session["account_reauthentication_state"] = {"request": '{"POST": "email=next@example.org"}'}
        session["address_to_reset"] = "zacarias@example.org"
        session.save()
    migration = import_module("accounts.migrations.0012_sessions_to_tidy").Migration
    connection.cursor().execute(migration.operations[-1].sql)
    if server_has_tidied:
        tidy_up()
        assert clients[0].get("/account/").wsgi_request.user == zacarias
    delete(zacarias)
    assert not NAME_OR_ADDRESS.findall(dump())
    assert clients[1].get("/account/").wsgi_request.user == ana


def test_a_deletion_reads_no_session_of_a_player_who_is_simply_logged_in(zacarias, ana):
    keys = [log_in("Ana").client.session.session_key for _ in range(3)]
    with CaptureQueriesContext(connection) as queries:
        delete(zacarias)
    reads = [query["sql"] for query in queries if re.match('SELECT .* FROM "django_session"', query["sql"])]
    assert reads
    assert all(re.search(r'WHERE .*"session_key" (=|IN)', sql) and not any(key in sql for key in keys) for sql in reads)
