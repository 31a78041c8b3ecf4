import json

import pytest

from config.operations import backups
from tests.support import web
from tests.support.databases import rewritten
from tests.support.duels import LOSING, WINNING, finished, table
from tests.support.players import make_player
from tests.support.server import Server, manage, own_site
from tests.support.sockets import at_table, session_of


@pytest.fixture(scope="module")
def taken(site, tmp_path_factory):
    """A backup made during a duel, that duel, and its players' sessions."""
    path = tmp_path_factory.mktemp("backups") / "site.backup"
    finished(make_player("Íñigo"), make_player())
    duel = table(make_player(), make_player())
    sessions = [session_of(duel.host), session_of(duel.guest)]
    with at_table(site, duel, session=sessions[0]) as host:
        host.move(*WINNING[:5])
        assert manage("backup", path).returncode == 0
        host.move(WINNING[5])
    return path, duel, sessions


def test_a_backup_taken_during_play_restores_and_the_duel_is_finished_there(taken, empty_site, tmp_path):
    path, duel, sessions = taken
    assert path.stat().st_mode & 0o077 == 0
    assert manage("restore", path, **empty_site).returncode == 0
    assert manage("audit", **empty_site).returncode == 0
    with Server(**empty_site) as server:
        for session, rest in zip(sessions, (WINNING[5:], LOSING), strict=True):
            with at_table(server, duel, session=session) as player:
                player.move(*rest)
        record = web.get(f"{server.url}/duels/{duel.pk}/record.json").json()
    assert [seat["total"] for seat in record["seats"]] == [328, 300]

    assert "add --force" in manage("restore", path, **empty_site).stderr
    orphans = rewritten(path, tmp_path / "orphans", "duels_result.jsonl", lambda rows: rows.replace(b', "', b', "x', 1))
    failed = manage("restore", orphans, "--force", **empty_site)
    assert (failed.returncode, "Nothing was changed" in failed.stderr) == (1, True)
    assert json.loads(manage("status", "--json", **empty_site).stdout)["duels"]["finished"] == 2
    assert manage("restore", path, "--force", **empty_site).returncode == 0
    assert json.loads(manage("status", "--json", **empty_site).stdout)["duels"]["finished"] == 1


def test_a_damaged_file_is_refused_before_anything_is_touched(taken, tmp_path):
    good, env = taken[0].read_bytes(), own_site(tmp_path / "site")
    newer = rewritten(taken[0], tmp_path / "newer", "manifest.json", lambda text: text.replace(b"0001_", b"0099_"))
    for content, why in [
        (good[:-30], "damaged"),
        (good[:200] + b"\0\0" + good[202:], "damaged"),
        (newer.read_bytes(), "newer version"),
    ]:
        (tmp_path / "file").write_bytes(content)
        done = manage("restore", tmp_path / "file", **env)
        assert (done.returncode, done.stderr.count("\n"), why in done.stderr) == (1, 1, True)
    assert not (tmp_path / "site/duelo.sqlite3").exists()


def test_a_running_site_is_not_restored_over_and_other_files_are_not_backed_up_over(taken, tmp_path):
    assert "Stop it first" in manage("restore", taken[0], "--force").stderr
    other = rewritten(
        taken[0], tmp_path / "other", "manifest.json", lambda text: text.replace(b'site": "', b'site": "x')
    )
    before = other.read_bytes()
    assert (manage("backup", other).returncode, other.read_bytes()) == (1, before)
    assert backups.is_of_this_site(taken[0])


def test_each_damaged_database_is_set_aside(taken, tmp_path):
    env = own_site(tmp_path)
    for content in (b"rubbish" * 1000, b"worse" * 1000):
        (tmp_path / "duelo.sqlite3").write_bytes(content)
        assert manage("restore", taken[0], "--force", **env).returncode == 0
    assert (tmp_path / "duelo.sqlite3.damaged").read_bytes() == b"rubbish" * 1000
    assert (tmp_path / "duelo.sqlite3.damaged-2").read_bytes() == b"worse" * 1000
