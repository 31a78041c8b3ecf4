"""The ways in which operators reach PostgreSQL and Redis."""

import json
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import redis

from tests.support import web
from tests.support.databases import RELEASED_BACKUP, sql
from tests.support.server import Server, manage, migrated_site, own_site
from tests.support.services import PgBouncer, PostgreSQL, Redis, wait_for

FACTS = json.loads(RELEASED_BACKUP.with_name("facts.json").read_text(encoding="utf-8"))


def submit(browser, path, **fields):
    browser.get(path)
    return browser.post(path, data=fields | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]})


def test_everything_works_through_a_pooler_in_transaction_mode(tmp_path):
    with PostgreSQL() as postgresql, PgBouncer(postgresql) as pooler:
        hosts = [own_site(tmp_path / name, DATABASE_URL=pooler.url) for name in ("one", "other")]
        env, servers = hosts[0], [Server(**host) for host in hosts]
        with ThreadPoolExecutor() as together:  # Both find the database empty, and one has to wait.
            stopped = together.map(lambda server: server.start().stop(), servers)
            assert list(stopped) == [0, 0]
        assert sql(env, "SELECT * FROM pg_locks WHERE locktype = 'advisory'") == []
        assert manage("restore", RELEASED_BACKUP, **env).returncode == 0
        with servers[0] as server, web.Client(base_url=server.url) as browser:
            submit(browser, "/accounts/login/", login="Beto", password=FACTS["password"])
            submit(browser, "/accounts/reauthenticate/", password=FACTS["password"])
            assert len(browser.get("/account/data.json").json()["duels"]) == 2
            for command in (["migrate"], ["audit"], ["backup", tmp_path / "file"]):
                assert manage(*command, **env).returncode == 0, command
        assert "Traceback" not in server.log


def test_postgresql_is_reached_through_the_folder_of_its_socket(postgresql, tmp_path):
    name = postgresql.new_database().rpartition("/")[2]
    url = f"postgres://duelo@{quote(postgresql.socket_folder, safe='')}:{postgresql.port}/{name}"
    assert manage("migrate", "contenttypes", **own_site(tmp_path, DATABASE_URL=url)).stderr == ""


def test_a_backup_names_the_database_that_it_copied_without_its_password(empty_site, tmp_path):
    url = empty_site["DATABASE_URL"] = empty_site["DATABASE_URL"].replace("duelo@", "duelo:hunter2@")
    name = f"{url.rpartition('/')[2]} at 127.0.0.1:" if url else str(empty_site["DUELO_DATA_DIR"] / "duelo.sqlite3")
    for command in (["restore", RELEASED_BACKUP], ["backup", tmp_path / "file"]):
        said = manage(*command, **empty_site).stdout
        assert (name in said, "hunter2" in said) == (True, False)


def test_two_sites_share_a_redis_whose_password_has_a_comma_and_hear_nothing_of_each_other(tmp_path):
    with Redis(password="first,second;third") as shared:
        url = shared.url.removesuffix("/0")
        one, other = (Server(**migrated_site(tmp_path / db, REDIS_URL=f"{url}?db={db}")) for db in "12")
        with one, other, web.Client(base_url=one.url) as browser, redis.from_url(f"{url}/1") as store:
            assert submit(browser, "/accounts/login/", login="nobody", password="wrong").status_code == 200
            assert store.keys("*allauth*")
            wait_for(lambda: all(web.get(f"{each.url}/healthz").status_code == 200 for each in (one, other)))
            listeners = store.pubsub_numsub(*store.pubsub_channels("*events"))
    assert [count for _, count in listeners] == [1, 1]
    assert "first" not in one.log
