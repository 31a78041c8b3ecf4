"""The background process and the jobs' turns. tests/faults/test_downloads.py has them in a server."""

import os
import signal

import pytest

from config.jobs import Job
from config.live.presence import ProcessReport, presence
from config.server import background


@pytest.fixture
def process(monkeypatch):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "config.settings")
    process = background.BackgroundProcess()
    process.start()
    yield process
    process.stop()


@pytest.mark.slow
@pytest.mark.server
def test_it_outlasts_a_job_that_fails_and_is_replaced_after_one_that_hangs(monkeypatch, process):
    first = process.call(os.getpid)
    with pytest.raises(RuntimeError, match="ValueError: invalid literal"):
        process.call(int, "x")
    assert process.call(os.getpid) == first != os.getpid()
    with monkeypatch.context() as patch:
        patch.setattr(background, "SECONDS_FOR_A_JOB", 0.1)
        with pytest.raises(ChildProcessError):
            process.call(signal.pause)
    assert process.call(os.getpid) != first


@pytest.mark.server
def test_it_loads_at_the_servers_priority_and_works_at_a_lower_one(monkeypatch, tmp_path, process):
    noted = tmp_path / "niceness"
    (tmp_path / "noting.py").write_text(
        f"import os\nfrom config.settings import *\nopen({str(noted)!r}, 'w').write(str(os.nice(0)))\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "noting")
    assert process.call(os.nice, 0) > int(noted.read_text()) == os.nice(0)


def test_a_job_for_one_process_takes_turns_only_beside_others(monkeypatch):
    job = Job(os.getpid, 60, in_one_process=True)
    assert [job._do(), job._do()] == [os.getpid()] * 2
    monkeypatch.setattr(presence, "other_processes", lambda: {"other": ProcessReport([], {}, 0, 0, 0, [])})
    assert [job._do(), job._do()] == [os.getpid(), None]
