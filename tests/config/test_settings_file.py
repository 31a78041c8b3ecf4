"""The settings file: which one a command reads, and that it reads it as systemd does."""

import os
import subprocess
import sys

import pytest
from django.core.exceptions import ImproperlyConfigured

from config.setup import settings_file
from tests.support.systemd import read_by_systemd

TEXTS = ["O'Brien", '"El Club"', "'a'", "$HOME `id` $(id)", "100% #1 ; a=b & c", "Íñigo 🎲", r"a\nb \\ O'c\n" + "\\"]
SAVED = ["A='x y'", 'A="x y"', "A=x y", "  A = 'x y' \t", "# c\r\n\r\nA='x y'\r\n", "; c\nA=old\nA='x y'", "A=x y\r"]


@pytest.mark.parametrize("text", TEXTS)
def test_text_stays_text(text):
    assert settings_file.parse(settings_file.line_for("A", text).encode()) == {"A": text}


@pytest.mark.parametrize("saved", SAVED)
def test_the_file_may_be_saved_in_any_usual_way(saved):
    assert settings_file.parse(saved.encode()) == {"A": "x y"}


@pytest.mark.slow
def test_systemd_reads_all_of_these_alike(tmp_path):
    for content in [*SAVED, *(settings_file.line_for("A", text) for text in TEXTS), "A=O'Brien", "A=a#b", "A="]:
        (tmp_path / "file").write_bytes(content.encode())
        assert read_by_systemd(tmp_path / "file") == settings_file.parse(content.encode())


@pytest.mark.server
@pytest.mark.parametrize("text", TEXTS)
def test_a_shell_reads_a_written_line_alike(tmp_path, text):
    (tmp_path / "file").write_text(settings_file.line_for("A", text) + "\n")
    assert subprocess.check_output(["sh", "-ac", ". ./file; printenv A"], cwd=tmp_path, text=True) == f"{text}\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\xef\xbb\xbfA='hunter2'", "byte-order mark"),
        ("A='hunter2'".encode("utf-16"), "not in UTF-8"),
        ("A='hunter2ñ'".encode("cp1252"), "not in UTF-8"),
        (b"\nexport A='hunter2'", "line 2 begins with `export`"),
        (b"A: hunter2", "line 1 is not like"),
        (b"A='hunter2' # mine", "no comment after it"),
        (b"A=hunter2 # mine", "no comment after it"),
        (b"A='hunter2", "one pair of straight quotes"),
        (b"A='hunter2's'", "one pair of straight quotes"),
        (b"A='\"hunter2\"'", "one pair of straight quotes"),
        (rb"A=hunter2\n", "one pair of straight quotes"),
        ("A=\u2018hunter2\u2019".encode(), "one pair of straight quotes"),
    ],
)
def test_what_systemd_would_read_differently_is_refused_with_the_cause_and_without_the_value(content, cause):
    with pytest.raises(ValueError, match=cause) as refusal:
        settings_file.parse(content)
    assert "hunter2" not in str(refusal.value)


@pytest.fixture
def path(tmp_path, monkeypatch):
    """The settings file of a Duelo that is installed under a scratch root."""
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "opt/duelo"))
    monkeypatch.setattr(settings_file, "IS_INSTALLED", True)
    (tmp_path / "etc").mkdir()
    (tmp_path / "etc/duelo.env").write_text("DUELO_DATA_DIR='/srv/duelo'\nDUELO_LOG_LEVEL='ERROR'\n")
    return tmp_path / "etc/duelo.env"


def test_an_installation_finds_the_file_under_its_own_root(path):
    assert settings_file.find() == path


@pytest.mark.parametrize("prefix", ["/opt/duelo", "/srv/apps/duelo", "/usr"])
def test_the_usual_file_is_in_etc(monkeypatch, prefix):
    monkeypatch.setattr(sys, "prefix", prefix)
    assert str(settings_file.default_path()) == "/etc/duelo.env"


def test_a_clone_reads_no_file_unless_it_is_named(path, monkeypatch):
    monkeypatch.undo()
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr(settings_file, "default_path", lambda: path)
    assert settings_file.find() is None
    os.environ["DUELO_SETTINGS_FILE"] = str(path)
    assert settings_file.find() == path


@pytest.mark.parametrize("name", ["DUELO_DATA_DIR", "DATABASE_URL"])
def test_whoever_names_the_data_gets_no_file(path, name):
    os.environ.update({name: "elsewhere", "DUELO_SETTINGS_FILE": str(path)})
    assert settings_file.find() is None


def test_the_environment_comes_before_the_file(path):
    os.environ.update(DUELO_LOG_LEVEL="INFO", DUELO_DATA_DIR="")
    settings_file.load(path)
    assert (os.environ["DUELO_LOG_LEVEL"], os.environ["DUELO_DATA_DIR"]) == ("INFO", "/srv/duelo")


def test_a_file_that_names_no_data_folder_does_not_start_an_empty_site(path):
    path.write_text("DUELO_CONTACT='ana@example.org'\n")
    with pytest.raises(ImproperlyConfigured, match="must set DUELO_DATA_DIR"):
        settings_file.load(path)


def test_a_service_that_has_always_used_the_default_data_folder_still_starts(path):
    path.write_text("DUELO_CONTACT='ana@example.org'\n")
    os.environ["DUELO_CONTACT"] = "ana@example.org"
    settings_file.load(path)
    assert "DUELO_DATA_DIR" not in os.environ


def test_a_named_file_that_is_missing_is_an_error(path):
    with pytest.raises(ImproperlyConfigured, match=r"Cannot read the settings in .*No such file"):
        settings_file.load(path.with_name("missing"))
