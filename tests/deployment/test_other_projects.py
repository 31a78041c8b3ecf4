"""Only a database that is empty or Duelo's is ever written."""

import subprocess
import sys

import pytest

from tests.support.databases import RELEASED_BACKUP, sql
from tests.support.server import MANAGE, environment, manage, migrated_site, own_site

COMMANDS = [
    ["restore", RELEASED_BACKUP],
    ["restore", RELEASED_BACKUP, "--force"],
    ["migrate"],
    ["flush", "--no-input"],
    ["createsuperuser", "--no-input", "--username", "Jefa"],
    ["clearsessions"],
    ["demo", "--duels", "1"],
    ["serve", "--port", "0"],
]
SHOP_SETTINGS = """
import os, environ
INSTALLED_APPS = ["accounts", "django.contrib.auth", "django.contrib.contenttypes", "django.contrib.sessions"]
AUTH_USER_MODEL = "accounts.User"
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
url = os.environ["DATABASE_URL"] or f"sqlite:///{os.environ['DUELO_DATA_DIR']}/duelo.sqlite3"
DATABASES = {"default": environ.Env.db_url_config(url)}
"""


@pytest.fixture
def shop(empty_site, tmp_path):
    """Another Django project, whose users are in `accounts_user` too, after its own `accounts.0001_initial`."""
    (tmp_path / "accounts").mkdir()
    (tmp_path / "accounts/__init__.py").touch()
    (tmp_path / "accounts/models.py").write_text(
        "from django.contrib.auth import models\nclass User(models.AbstractUser): ...\n"
    )
    (tmp_path / "shop.py").write_text(SHOP_SETTINGS)
    for command in (["makemigrations", "accounts"], ["migrate"]):
        django = [sys.executable, "-m", "django", *command, "--settings", "shop", "--verbosity", "0"]
        subprocess.run(django, cwd=tmp_path, env=environment(**empty_site), check=True)
    return empty_site


def contents(env):
    if not env["DATABASE_URL"]:
        return (env["DUELO_DATA_DIR"] / "duelo.sqlite3").read_bytes()
    tables = sql(env, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    return {table: sql(env, f"SELECT * FROM {table}") for (table,) in tables}


def is_refused(env, *command):
    done = subprocess.run([*MANAGE, *command], env=environment(**env), capture_output=True, text=True, timeout=60)
    return (done.returncode, done.stderr.count("\n"), "neither empty nor Duelo's" in done.stderr) == (1, 1, True)


def test_no_command_writes_to_another_projects_database(shop):
    before = contents(shop)
    for command in COMMANDS:
        assert is_refused(shop, *command), command
    assert contents(shop) == before


@pytest.mark.parametrize(
    "statements",
    [
        ["CREATE TABLE invoices (id int)"],
        ["CREATE TABLE django_migrations (app text)", "INSERT INTO django_migrations VALUES ('shop')"],
        ["CREATE TABLE django_session (data text)", "INSERT INTO django_session VALUES ('a basket')"],
    ],
    ids=["no Django", "another app's history", "another site's sessions"],
)
def test_a_little_of_somebody_elses_data_is_enough(tmp_path, statements):
    env = own_site(tmp_path)
    sql(env, *statements)
    assert is_refused(env, "migrate")


def test_a_half_migrated_site_is_ours_and_a_table_beside_it_is_left_alone(empty_site):
    for step in ("auth", "accounts"):
        assert manage("migrate", step, **empty_site).returncode == 0
    sql(empty_site, "CREATE TABLE notes (id int)", "INSERT INTO notes VALUES (7)")
    assert manage("restore", RELEASED_BACKUP, **empty_site).returncode == 0
    assert sql(empty_site, "SELECT * FROM notes") == [(7,)]


def test_the_tables_of_an_extension_leave_a_database_empty(postgresql, tmp_path):
    env = own_site(tmp_path, DATABASE_URL=postgresql.new_database())
    sql(env, "CREATE TABLE spatial_ref_sys (id int)", "ALTER EXTENSION plpgsql ADD TABLE spatial_ref_sys")
    assert manage("migrate", "contenttypes", **env).returncode == 0


def test_a_database_that_another_project_shares_is_not_restored_over(tmp_path):
    env = migrated_site(tmp_path)
    sql(env, "INSERT INTO django_migrations (app, name, applied) VALUES ('shop', '0001_initial', '2020-01-01')")
    assert "has the migration shop.0001_initial" in manage("restore", RELEASED_BACKUP, "--force", **env).stderr
