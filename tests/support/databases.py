"""A site's database and backups, reached without Duelo's code."""

import sqlite3
import zipfile
from contextlib import closing

import psycopg

from tests.support.server import ROOT

RELEASED_BACKUP = ROOT / "tests/data/releases/7573338/site.backup"


def sql(env, *statements):
    """Returns the rows of the last one."""
    url = env["DATABASE_URL"]
    with closing(psycopg.connect(url) if url else sqlite3.connect(env["DUELO_DATA_DIR"] / "duelo.sqlite3")) as database:
        for statement in statements:
            cursor = database.execute(statement)
        rows = cursor.fetchall() if cursor.description else []
        database.commit()
        return rows


def rewritten(path, target, member, change):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == member else old.read(name))
    return target
