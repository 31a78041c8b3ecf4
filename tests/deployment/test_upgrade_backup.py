"""`serve` backs a site on SQLite up before it migrates it."""

import gzip
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.databases import sql
from tests.support.server import Server, manage, migrated_site, own_site
from tests.support.upgraded import RELEASES, tables_in

APPLIED = "SELECT app, name FROM django_migrations ORDER BY app, name"


@pytest.fixture
def old(tmp_path):
    (tmp_path / "duelo.sqlite3").write_bytes(gzip.decompress((RELEASES[-1] / "duelo.sqlite3.gz").read_bytes()))
    return own_site(tmp_path)


def backups_of(env):
    return sorted(env["DUELO_DATA_DIR"].glob("backups/*"))


def outline(backup):
    with zipfile.ZipFile(backup) as archive:
        manifest = json.loads(archive.read("manifest.json"))
    return {key: manifest[key] for key in ("format", "migrations", "tables")}


def test_the_backup_is_what_the_old_version_would_have_written_and_a_restart_makes_no_other(old):
    with Server(**old) as server:
        (backup,) = backups_of(old)
    assert str(backup) in server.log
    assert outline(backup) == outline(RELEASES[-1] / "site.backup")
    assert tables_in(backup)["duels_duel"].keys() == tables_in(RELEASES[-1] / "site.backup")["duels_duel"].keys()
    with server:
        assert backups_of(old) == [backup]


def test_without_the_backup_nothing_is_migrated(old):
    before = sql(old, APPLIED)
    (old["DUELO_DATA_DIR"] / "backups").write_text("a file where the folder belongs")
    done = manage("serve", "--port", 0, **old)
    assert (done.returncode, done.stderr.count("\n"), "was not migrated" in done.stderr) == (1, 1, True)
    assert sql(old, APPLIED) == before


def test_a_migration_that_keeps_failing_keeps_the_first_backup_until_a_server_has_run_again(old):
    before = sql(old, APPLIED)
    sql(old, "CREATE TABLE accounts_siteaddress (in_the_way int)", "REPLACE INTO duels_pulse VALUES (1, '2020-01-01')")
    assert manage("serve", "--port", 0, **old).returncode == 1
    (first,) = backups_of(old)
    assert len(sql(old, APPLIED)) > len(before) == len(outline(first)["migrations"])
    assert (manage("serve", "--port", 0, **old).returncode, backups_of(old)) == (1, [first])
    sql(old, "UPDATE duels_pulse SET last_alive = '2020-01-02'")
    assert (manage("serve", "--port", 0, **old).returncode, len(backups_of(old))) == (1, 2)


def test_a_new_site_has_nothing_to_back_up(tmp_path):
    with Server(**(env := own_site(tmp_path))):
        assert backups_of(env) == []


def test_backups_that_start_together_take_turns(tmp_path):
    env = migrated_site(tmp_path, with_static_files=False)
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda _: manage("backup", **env), range(3)))
    numbers = [backup.stem.rpartition("-")[2] for backup in backups_of(env)]
    assert ([each.returncode for each in results], numbers) == ([0, 0, 0], ["1", "3"])
