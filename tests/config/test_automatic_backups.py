"""`backup` without a file. test_rotation.py has the calendar, and tests/deployment the backup before an upgrade."""

import errno
import os
import shutil

import pytest
from django.core.management import CommandError, call_command

from config.operations import automatic_backups, rows

pytestmark = pytest.mark.thorough


@pytest.fixture
def folder(db, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    return tmp_path / "backups"


@pytest.fixture
def first(folder, ana, clock):
    call_command("backup")
    (path,) = folder.iterdir()
    return path


def test_a_days_first_and_last_backups_stay_and_so_does_yesterdays(first, folder, clock):
    clock.go_down_for(days=1)
    for _ in range(3):
        call_command("backup")
    assert [path.stem.rpartition("-")[2] for path in sorted(folder.iterdir())] == ["1", "2", "4"]


def test_no_other_file_is_deleted(first, folder):
    mark = first.stem.split("-")[-2]
    names = ["notes.txt", "site.backup", f"{first.name}.keep", first.name.replace(mark, "0" * 8), ".hidden"]
    for name in names:
        shutil.copy(first, folder / name)
    for _ in range(2):
        call_command("backup")
    assert {path.name for path in folder.iterdir()} == {*names, first.name, first.name.replace("-1.b", "-3.b")}


def test_the_draft_of_a_run_that_was_killed_is_cleared_away(first, folder):
    (folder / f".{first.name}.x1y2z3").touch()
    call_command("backup")
    assert list(folder.glob(".*")) == []


def lose_a_row(monkeypatch):
    dump = rows.dump
    monkeypatch.setattr(rows, "dump", lambda model, file: [] if model.__name__ == "User" else dump(model, file))


def spoil_the_disk(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda file: os.pwrite(file, b"\0" * 50, os.fstat(file).st_size // 3))


def fill_the_disk(monkeypatch):
    def refuse(file):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", refuse)


@pytest.mark.parametrize(
    ("fault", "cause"), [(lose_a_row, "has 0 rows"), (spoil_the_disk, "damaged"), (fill_the_disk, "No space")]
)
def test_nothing_goes_for_a_backup_that_cannot_be_read_back(first, folder, monkeypatch, fault, cause):
    good = first.read_bytes()
    fault(monkeypatch)
    for arguments in ([], [first]):
        with pytest.raises(CommandError, match=cause):
            call_command("backup", *arguments)
        assert (list(folder.iterdir()), first.read_bytes()) == ([first], good)


def test_an_upgrade_that_has_finished_leaves_the_next_one_a_backup_of_its_own(folder):
    with automatic_backups.upgrading() as first:
        pass
    with automatic_backups.upgrading() as second:
        assert sorted(folder.iterdir()) == [first, second]
