"""What a backup can hold, and what `restore` says of a row that does not fit."""

import pytest

from tests.support.databases import RELEASED_BACKUP, rewritten, sql
from tests.support.server import manage, migrated_site, own_site

LATER = {"DJANGO_SETTINGS_MODULE": "tests.support.later_version.settings"}
SHOW_SAMPLES = """
from django.db import connection
from django.db.migrations.loader import MigrationLoader
samples = MigrationLoader(connection).project_state().apps.get_model("later_version", "Sample").objects
print(list(samples.order_by("pk").values()))
"""
SUBSCRIBE = """
from django.conf import settings
from django.test import Client
from accounts.notices.push import devices, keys
from tests.support.push import Browser
settings.PUSH_SERVICES = "http://localhost"
player, client = User.objects.first(), Client()
client.force_login(player)
keys.public_key()
devices.subscribe(player, client.session.session_key, "es", **Browser("http://localhost").subscription)
"""
SHOW_ROWS = "for model in PushKey, Device, Follow, Day, Entry, Bin: print(list(model.objects.order_by('pk').values()))"


def run(env, *args):
    done = manage(*args, **env)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_every_type_of_field_goes_to_postgresql_and_back(postgresql, tmp_path):
    def samples(env):
        return run(env, "shell", "--verbosity", 0, "--command", SHOW_SAMPLES)

    source = own_site(tmp_path / "first", **LATER)
    run(source, "migrate")
    original = samples(source)
    assert "12345678.0001" in original
    for name, url in [("second", postgresql.new_database()), ("third", "")]:
        target, file = own_site(tmp_path / name, DATABASE_URL=url, **LATER), tmp_path / f"for-{name}"
        run(source, "backup", file)
        run(target, "restore", file)
        assert samples(target) == original
        source = target


def test_an_old_backup_is_carried_through_migrations_of_rows_and_then_of_their_table(postgresql, tmp_path):
    env = own_site(tmp_path, DATABASE_URL=postgresql.new_database())
    assert manage("restore", RELEASED_BACKUP, **LATER, **env).returncode == 0
    assert sql(env, "SELECT count(*) FROM later_version_sample") == [(2,)]


def test_the_push_key_devices_follows_and_daily_cards_are_kept(empty_site, tmp_path):
    source, file = migrated_site(tmp_path / "source"), tmp_path / "backup"
    run(source, "demo", "--duels", 2, "--players", 4)
    run(source, "shell", "--command", SUBSCRIBE)
    run(source, "backup", file)
    run(empty_site, "restore", file)
    before, after = (run(env, "shell", "--verbosity", 0, "--command", SHOW_ROWS) for env in (source, empty_site))
    assert (after, "[]" in before.splitlines()) == (before, False)
    run(empty_site, "audit")


def refusal(env, table, old, new):
    file = env["DUELO_DATA_DIR"] / "edited"
    rewritten(RELEASED_BACKUP, file, f"{table}.jsonl", lambda rows: rows.replace(old, new, 1))
    done = manage("restore", file, **env)
    said = done.stderr.splitlines()[-1]  # A slow machine shows the progress first.
    assert (done.returncode, said.startswith("CommandError"), said.endswith("Nothing was changed.")) == (1, True, True)
    return said


def test_an_address_that_is_too_long_for_postgresql_is_named(postgresql, tmp_path):
    env = own_site(tmp_path, DATABASE_URL=postgresql.new_database())
    said = refusal(env, "accounts_user", b"beto@", b"b" * 256 + b"@")
    assert "row 2 of accounts_user (id 2) does not fit: its email has 268 characters, and 254 is the limit" in said
    assert sql(env, "SELECT * FROM pg_tables WHERE schemaname = 'public'") == []


@pytest.mark.parametrize(
    ("table", "old", "new", "named"),
    [
        ("accounts_user", b'"Cleo"', b'"Beto"', "row 3 of accounts_user (id 3) does not fit"),
        ("accounts_block", b", 5]", b", 99]", "accounts_block with id 1 does not fit: its blocker_id"),
        ("django_session", b'"2120-', b'"never', "row 1 of django_session does not fit"),
        ("duels_result", b"\n[2, ", b"\n[2; ", "row 2 of duels_result is damaged"),
    ],
    ids=["repeated", "orphan", "no date", "no JSON"],
)
def test_any_bad_row_is_named(empty_site, table, old, new, named):
    assert named in refusal(empty_site, table, old, new)
