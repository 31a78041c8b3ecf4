"""The operators' commands, as processes."""

import json
import sqlite3
from contextlib import closing

import pytest
from django.core.management import CommandError, call_command

from tests.support.databases import sql
from tests.support.players import client_of
from tests.support.server import manage, own_site
from tests.support.stage import stage


def test_a_demo_is_marked_passes_the_audit_and_fills_only_an_empty_site(tmp_path):
    env = own_site(tmp_path)
    assert "no site here yet" in manage("status", **env).stderr
    assert manage("demo", "--duels", 15, "--players", 4, **env).returncode == 0
    status = json.loads(manage("status", "--json", **env).stdout)
    [(daily_cards,)] = sql(env, "SELECT count(*) FROM daily_entry")
    [(in_tournaments,)] = sql(env, "SELECT count(duel_id) FROM tournaments_pairing")
    assert (status["players"]["total"], status["duels"]["finished"] - daily_cards - in_tournaments) == (4, 15)
    assert (status["tournaments"], in_tournaments) == ({"open": 1, "running": 0, "finished": 1}, 6)
    assert (status["players"]["follows"], status["daily"]["dates"]) == (3, 4)
    assert (status["backlog"]["reviews"], status["backlog"]["daily_cards"]) == (0, 0)
    assert manage("audit", **env).returncode == 0
    again = manage("demo", **env)
    assert (again.returncode, "not empty" in again.stderr) == (1, True)
    with closing(sqlite3.connect(tmp_path / "duelo.sqlite3")) as database, database:
        people = database.execute("SELECT username FROM accounts_user WHERE NOT is_bot")
        assert all(name.startswith("Demo ") for (name,) in people)
        database.execute("UPDATE accounts_rating SET mu = 2000 WHERE player_id = 1")
    audit = manage("audit", **env)
    assert (audit.returncode, audit.stdout.startswith("player 1: the rating is 2000")) == (1, True)


def test_a_moderator_is_added_and_removed(ana):
    client = client_of(ana)
    call_command("moderator", "add", "ana")
    assert client.get("/admin/moderation/report/").status_code == 200
    call_command("moderator", "remove", "ana")
    assert client.get("/admin/moderation/report/").status_code == 403
    for words, why in [("remove ana", "not a moderator"), ("add nadie", "No player"), ("add", "Give a name")]:
        with pytest.raises(CommandError, match=why):
            call_command("moderator", *words.split())


def test_a_damaged_database_gets_one_line(tmp_path):
    (tmp_path / "duelo.sqlite3").write_text("not a database, but long enough to be read as one" * 9)
    done = manage("status", **own_site(tmp_path))
    assert (done.returncode, done.stderr.count("\n"), "Cannot use the database" in done.stderr) == (1, 1, True)


@pytest.mark.parametrize("empty_site", ["SQLite", pytest.param("PostgreSQL", marks=pytest.mark.release)], indirect=True)
def test_an_upgrade_gives_the_duels_with_a_bot_their_kind(empty_site):
    (pair,) = stage(empty_site, pairs=1)["pairs"]
    start = "from duels.services.bots import BOTS; from lobby.services import bots"
    start += "; bots.start(User.objects.last(), BOTS['pip'])"
    for command in (["shell", "--command", start], ["migrate", "duels", "0002"], ["migrate"]):
        assert manage(*command, **empty_site).returncode == 0
    kinds = sql(empty_site, "SELECT id, kind FROM duels_duel ORDER BY kind DESC")
    assert (kinds[0], kinds[1][1]) == ((pair["duels"][0]["id"], "table"), "bot")
