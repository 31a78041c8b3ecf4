"""PostgreSQL and Redis servers of the tests' own, on loopback."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import psutil
import psycopg
import pytest


def program(name, *folders):
    """Its path. Skips the test if it is not installed."""
    found = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *map(str, folders)]))
    if not found:
        pytest.skip(f"NOT RUN: `{name}` is not installed")
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition, seconds=15):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition did not come true in time"
        time.sleep(0.05)
    return value


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Redis:
    def __init__(self, password=""):
        self._program, self.port, self._password = program("redis-server"), free_port(), password
        self.url = f"redis://{f':{password}@' if password else ''}127.0.0.1:{self.port}/0"

    def start(self):
        command = [self._program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen([*command, "--requirepass", self._password], stdout=subprocess.DEVNULL)
        wait_for(lambda: is_listening(self.port))
        return self

    def stop(self):
        self.process.kill()
        self.process.wait()

    __enter__ = start

    def __exit__(self, *error):
        self.stop()


class PostgreSQL:
    def __init__(self, durable=False):
        initdb = program("initdb", *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))
        self._programs, self.port, self._durable = Path(initdb).resolve().parent, free_port(), durable
        self._folder = tempfile.mkdtemp(prefix="duelo-postgresql-")
        self._user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        if self._user:
            shutil.chown(self._folder, self._user)
        self.url = f"postgres://duelo@127.0.0.1:{self.port}/postgres"

    @property
    def socket_folder(self):
        return self._folder

    @property
    def process(self):
        return psutil.Process(int(Path(self._folder, "postmaster.pid").read_text().split()[0]))

    def new_database(self):
        """Its URL."""
        name = f"site_{secrets.token_hex(4)}"
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url.removesuffix("postgres") + name

    def _run(self, name, *args):
        command = [self._programs / name, "--pgdata", self._folder, *args]
        subprocess.run(command, user=self._user, cwd=self._folder, check=True, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k {self._folder} {'' if self._durable else '-F'}"
        self._run("pg_ctl", "start", "--wait", "--log", "log", "--options", options)

    def stop(self, mode="fast"):
        self._run("pg_ctl", "stop", "--wait", "--mode", mode)

    def __enter__(self):
        self._run("initdb", "--username", "duelo", "--auth", "trust", "--encoding", "UTF8", "--no-locale", "--no-sync")
        self.start()
        return self

    def __exit__(self, *error):
        if Path(self._folder, "postmaster.pid").exists():
            self.stop("immediate")
        shutil.rmtree(self._folder)


class PgBouncer:
    """In transaction mode. It hands out its connections in turn, so that no client keeps one by luck."""

    def __init__(self, postgresql):
        self._program, self.port, self._behind = program("pgbouncer", "/usr/sbin"), free_port(), postgresql.port
        self.url = f"postgres://duelo@127.0.0.1:{self.port}/postgres"

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="duelo-pgbouncer-"))
        self._folder.chmod(0o755)
        (self._folder / "pgbouncer.ini").write_text(
            f"[databases]\npostgres = host=127.0.0.1 port={self._behind} user=duelo\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\nauth_type = any\n"
            "pool_mode = transaction\nserver_round_robin = 1\n"
        )
        user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        self.process = subprocess.Popen([self._program, "--quiet", "pgbouncer.ini"], cwd=self._folder, user=user)
        wait_for(lambda: is_listening(self.port))
        with psycopg.connect(self.url) as one, psycopg.connect(self.url) as other:
            one.execute("SELECT 1")
            other.execute("SELECT 1")  # Two open transactions put two connections in the pool.
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()
        shutil.rmtree(self._folder)
