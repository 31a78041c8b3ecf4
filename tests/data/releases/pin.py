"""Keeps a small site that a release has made, for tests/deployment/test_releases.py. README.md has the steps."""

import gzip
import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import django

HERE = Path(__file__).parent


def pin(checkout):
    from django.conf import settings

    from tests.support.released import answers_of
    from tests.support.server import Server, environment

    folder = settings.DATA_DIR / "release"
    site = {"DUELO_DATA_DIR": folder, "DATABASE_URL": "", "REDIS_URL": ""}

    def run(*command):
        return subprocess.check_output(command, cwd=checkout, env=environment(**site), text=True)

    if run("git", "status", "--porcelain", "--untracked-files=no"):
        sys.exit(f"{checkout} has changes, so it is not the release.")
    target = HERE / run("git", "rev-parse", "--short=7", "HEAD").strip()
    manage = [checkout / ".venv/bin/python", checkout / "manage.py"]
    facts = json.loads(run(manage[0], HERE / "fill.py"))
    target.mkdir()  # It fails for a release that is pinned already.
    run(*manage, "backup", target / "site.backup")
    with closing(sqlite3.connect(folder / "duelo.sqlite3")) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    (target / "duelo.sqlite3.gz").write_bytes(gzip.compress((folder / "duelo.sqlite3").read_bytes(), mtime=0))
    with Server(command=manage, **site) as server:  # Last, since the visit changes the site.
        facts |= answers_of(server, facts)
    (target / "facts.json").write_text(json.dumps(facts, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    pin(Path(sys.argv[1]).resolve())
