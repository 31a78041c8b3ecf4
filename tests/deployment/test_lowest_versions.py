"""The floors in pyproject.toml, installed exactly, under tests that use each of those packages."""

import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from tests.support.server import ROOT, environment
from tests.support.services import program

TOOLS = ["httpx", "hypothesis", "playwright", "pytest", "pytest-django", "time-machine", "websockets"]
TESTS = [
    "tests/accounts",
    "tests/rules/test_record.py",
    "tests/duels/test_previews.py",
    "tests/solver/test_values.py",
    "tests/site/test_access.py",
    "tests/site/test_api.py",
    "tests/config/test_translations.py",
    "tests/deployment/test_releases.py",
    "tests/deployment/test_connections.py",
    "tests/deployment/test_backup_rows.py::test_an_address_that_is_too_long_for_postgresql_is_named",
]


@pytest.mark.release
def test_the_site_works_on_the_lowest_versions_that_it_allows(tmp_path):
    uv, python = program("uv", Path(sys.executable).parent), tmp_path / "bin/python"
    allowed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert [each for each in allowed if ">=" not in each] == []
    floors = [each.replace(">=", "==") for each in allowed]
    tools = [re.search(rf"^{name}==\S+", (ROOT / "requirements/dev.txt").read_text(), re.M)[0] for name in TOOLS]
    subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, tmp_path], check=True)
    install = [uv, "pip", "install", "--quiet", "--compile-bytecode", "--python", python]
    subprocess.run([*install, *floors, *tools], check=True, timeout=900)
    command = [python, "-m", "pytest", "-q", "-x", "-p", "no:cacheprovider", "-k", "not SQLite and not place", *TESTS]
    done = subprocess.run(command, cwd=ROOT, env=environment(), capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout[-5000:] + done.stderr[-2000:]
