"""No command loses an operator's own tables, or takes an old SQLite file for the site."""

import pytest

from tests.support.databases import RELEASED_BACKUP, rewritten, sql
from tests.support.mail import MailServer
from tests.support.server import Server, in_a_shell, manage, migrated_site, own_site, prepared
from tests.support.services import wait_for

OWN_TABLES = ["admin_notes", "auth_log", "daily_takings", "django_ideas", "lobby_club"]


@pytest.fixture
def restored(empty_site):
    return prepared(empty_site, "restore", RELEASED_BACKUP)


def test_tables_that_are_named_like_the_sites_outlast_a_restore_and_a_backup_names_them(restored, tmp_path):
    for table in OWN_TABLES:
        sql(restored, f"CREATE TABLE {table} (euros int)", f"INSERT INTO {table} VALUES (7)")
    backup = manage("backup", tmp_path / "file", **restored)
    assert f"were left out: {', '.join(OWN_TABLES)}." in backup.stdout
    assert manage("restore", tmp_path / "file", "--force", **restored).returncode == 0
    assert [sql(restored, f"SELECT * FROM {table}") for table in OWN_TABLES] == [[(7,)]] * len(OWN_TABLES)


def test_a_table_that_refers_to_players_keeps_its_rows_and_its_foreign_key(restored):
    notes = "CREATE TABLE admin_notes (id int PRIMARY KEY, player bigint REFERENCES accounts_user ON DELETE CASCADE)"
    sql(restored, notes, "INSERT INTO admin_notes VALUES (1, 2)")
    assert manage("restore", RELEASED_BACKUP, "--force", **restored).returncode == 0
    assert sql(restored, "SELECT * FROM admin_notes") == [(1, 2)]

    newcomer = in_a_shell("print(User.objects.create(username='Nuevo').pk)", restored)
    sql(restored, f"INSERT INTO admin_notes VALUES (2, {newcomer})")
    refused = manage("restore", RELEASED_BACKUP, "--force", **restored)
    assert (refused.returncode, "your table admin_notes refers to a row" in refused.stderr) == (1, True)
    assert sql(restored, f"SELECT username FROM accounts_user WHERE id = {newcomer}") == [("Nuevo",)]


def test_a_view_of_the_sites_tables_is_never_dropped(restored):
    sql(restored, "CREATE VIEW daily_players AS SELECT username FROM accounts_user")
    refused = manage("restore", RELEASED_BACKUP, "--force", **restored)
    assert (refused.returncode, "daily_players" in refused.stderr.splitlines()[-1]) == (1, True)
    assert ("Beto",) in sql(restored, "SELECT * FROM daily_players")


def test_a_column_that_was_added_to_a_table_of_the_site_is_named_and_never_dropped(restored, tmp_path):
    sql(restored, "ALTER TABLE accounts_user ADD phone int", "UPDATE accounts_user SET phone = 7")
    assert "were left out: accounts_user.phone." in manage("backup", tmp_path / "file", **restored).stdout
    refused = manage("restore", tmp_path / "file", "--force", **restored)
    assert (refused.returncode, "your column accounts_user.phone would be lost" in refused.stderr) == (1, True)
    assert sql(restored, "SELECT DISTINCT phone FROM accounts_user") == [(7,)]


def test_a_later_versions_database_is_not_restored_over(tmp_path):
    env = migrated_site(tmp_path)
    sql(env, "INSERT INTO django_migrations (app, name, applied) VALUES ('lobby', '0099_clubs', '2030-01-01')")
    assert "has the migration lobby.0099_clubs" in manage("restore", RELEASED_BACKUP, "--force", **env).stderr


def test_after_a_move_to_postgresql_no_command_runs_on_the_old_file(postgresql, tmp_path):
    before, backup = own_site(tmp_path / "site"), tmp_path / "file"
    after = before | {"DATABASE_URL": postgresql.new_database()}
    prepared(before, "restore", RELEASED_BACKUP)
    damaged = rewritten(RELEASED_BACKUP, tmp_path / "damaged", "duels_duel.jsonl", lambda rows: b"")
    assert manage("restore", damaged, **after).returncode == 1
    assert manage("backup", backup, **before).returncode == 0, "a move that failed must leave the site usable"

    assert manage("restore", backup, **after).returncode == 0
    good = backup.read_bytes()
    for command in (["backup", backup], ["status"], ["migrate"], ["serve", "--port", "0"], ["dbshell"]):
        done = manage(*command, **before)
        assert (done.returncode, done.stderr.count("\n"), "moved to PostgreSQL" in done.stderr) == (1, 1, True), command
    assert backup.read_bytes() == good

    (tmp_path / "site/uses-postgresql").unlink()
    assert manage("status", **before).returncode == 0
    assert manage("status", **after).returncode == 0  # A site that moved with an earlier version is noticed so.
    assert "moved to PostgreSQL" in manage("status", **before).stderr


def test_sqlite_waits_for_the_drive_on_macos_too(tmp_path):
    script = "from django.db import connection; print(connection.cursor().execute('PRAGMA fullfsync').fetchone()[0])"
    assert in_a_shell(script, own_site(tmp_path)) == 1


def test_a_backup_that_is_served_under_another_address_holds_back_its_waiting_mail(tmp_path):
    """Mail goes out in the order in which it is due, so the copy's own would come after the inherited one."""
    write = "print(Delivery.objects.create(address='{}@example.org').pk)".format
    with MailServer() as mail_server:
        mail = {"DUELO_EMAIL_URL": f"smtp://127.0.0.1:{mail_server.port}"}
        original = migrated_site(tmp_path / "original", DUELO_PUBLIC_URL="http://real.localhost", **mail)
        copy = own_site(tmp_path / "copy", DUELO_PUBLIC_URL="http://copy.localhost", **mail)
        Server(**original).start().stop()
        sql(original, "UPDATE accounts_siteaddress SET copied_at = '2020-01-01 00:00'")  # It once ran as a copy.
        in_a_shell(write("player"), original)
        assert manage("backup", tmp_path / "file", **original).returncode == 0
        assert manage("restore", tmp_path / "file", **copy).returncode == 0
        with Server(**copy):
            in_a_shell(write("tester"), copy)
            wait_for(lambda: any("tester@" in each for each in mail_server.mails))
    assert len(mail_server.mails) == 1
