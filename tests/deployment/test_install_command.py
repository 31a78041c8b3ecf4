"""`duelo install`, from the wheel and under a scratch root. test_launch.py runs what it writes."""

import os
import pty

import pytest

from config.operations.install.layout import shipped
from tests.support.installed import installed_once, run
from tests.support.server import manage
from tests.support.systemd import read_by_systemd

DEBIANS_CADDYFILE = "# The Caddyfile is…\n\n:80 {\n\t# Set this path.\n\troot * /usr/share/caddy\n\n\tfile_server\n}\n"


@pytest.fixture
def root(tmp_path):
    (tmp_path / "root/etc/caddy").mkdir(parents=True)
    return tmp_path / "root"


@pytest.fixture
def install(root):
    def install(*flags, domain="duelo.example.org", typing=None, **options):
        command = [installed_once(), "install", domain, "ana@example.org", "--root", root, *flags]
        if typing is None:
            return run(*command, **options)
        keyboard, terminal = pty.openpty()
        with os.fdopen(keyboard, "w") as keys, os.fdopen(terminal) as stdin:
            print(*typing, sep="\n", file=keys, flush=True)
            return run(*command, stdin=stdin, **options)

    return install


def files_in(root):
    return {str(path.relative_to(root)): path.read_bytes() for path in root.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("flags", "typing", "code"), [([], None, 1), ([], ["n"], 1), ([], [""], 1), (["--dry-run", "--yes"], None, 0)]
)
def test_it_shows_the_files_and_writes_none_without_a_yes(install, root, flags, typing, code):
    done = install(*flags, typing=typing)
    assert "DUELO_PUBLIC_URL='https://duelo.example.org'" in done.stdout
    assert (done.returncode, "Nothing was written" in done.stdout + done.stderr, files_in(root)) == (code, True, {})


def test_it_needs_no_site_and_makes_none_and_a_second_run_has_nothing_to_write(install, root, tmp_path):
    (tmp_path / "home").mkdir()
    env = {"HOME": tmp_path / "home", "TMPDIR": tmp_path / "home", "DATABASE_URL": "nonsense"}
    assert install(typing=["y"], env=env, umask=0o077).returncode == 0
    assert list((tmp_path / "home").iterdir()) == []
    modes = [(root / "etc" / name).stat().st_mode & 0o777 for name in ("duelo.env", "caddy/Caddyfile", "systemd")]
    assert modes == [0o600, 0o644, 0o755]
    assert "There was nothing to write" in install().stdout


def test_yes_alone_replaces_nothing_and_then_writes_nothing(install, root):
    (root / "etc/caddy/Caddyfile").write_text(DEBIANS_CADDYFILE)
    before = files_in(root)
    done = install("--yes")
    assert (done.returncode, "--replace" in done.stderr, files_in(root)) == (1, True, before)


def test_each_replacement_is_asked_for_and_the_old_file_is_kept(install, root):
    (root / "etc/caddy/Caddyfile").write_text(DEBIANS_CADDYFILE)
    (root / "etc/caddy/duelo.caddy").write_text("mine")
    assert install(typing=["n", "y", "y"]).returncode == 0
    expected = {"duelo.caddy": "mine", "Caddyfile": shipped("Caddyfile"), "Caddyfile.old": DEBIANS_CADDYFILE}
    assert files_in(root / "etc/caddy") == {name: text.encode() for name, text in expected.items()}


def test_a_caddyfile_with_other_sites_is_never_replaced(install, root):
    (root / "etc/caddy/Caddyfile").write_text(mine := "blog.example.org {\n\tfile_server\n}\n")
    done = install("--yes", "--replace")
    assert (root / "etc/caddy/Caddyfile").read_text() == mine
    assert shipped("Caddyfile") in done.stdout.partition("was left as it is")[2]


def test_another_run_keeps_the_operators_settings_and_shows_none_of_them(install, root):
    settings = root / "etc/duelo.env"
    own = "# Mine\nDUELO_DATA_DIR=/srv/duelo\nDUELO_SIGNUP_CODE='hunter2'\nDUELO_OPERATOR=Ana\nexport TZ=UTC\n"
    settings.write_text(f"{own}DUELO_PUBLIC_URL='https://old.example.org'\n")
    settings.chmod(0o640)
    done = install("--yes", "--replace")
    assert (settings.read_text().startswith(own), settings.stat().st_mode & 0o777) == (True, 0o640)
    assert read_by_systemd(settings)["DUELO_PUBLIC_URL"] == "https://duelo.example.org"
    assert "ReadWritePaths=/srv/duelo\n" in (root / "etc/systemd/system/duelo-backup.service").read_text()
    assert [words in done.stdout for words in ("hunter2", "line 5 begins", "adopt_address")] == [False, True, True]


def test_a_folder_in_the_way_stops_it_before_the_first_file(install, root):
    (root / "etc/caddy/duelo.caddy").mkdir()
    done = install("--yes", "--replace")
    assert (done.returncode, "in the way" in done.stderr, files_in(root)) == (1, True, {})


def test_it_says_when_systemd_would_hide_the_program_and_how_commands_find_the_settings(install, root):
    done = install("--yes")
    assert "The service could not run Duelo" in done.stderr
    assert f"DUELO_SETTINGS_FILE={root}/etc/duelo.env {installed_once()} check --deploy" in done.stdout


def test_a_clone_is_told_to_install_first(root):
    done = manage("install", "duelo.example.org", "ana@example.org", "--root", root, "--yes")
    assert (done.returncode, "venv /opt/duelo" in done.stderr, files_in(root)) == (1, True, {})
