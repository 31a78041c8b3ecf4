"""Real `manage.py` processes."""

import hashlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from filelock import FileLock

from duels.reviews import solution
from tests.support.services import free_port, is_listening, wait_for

ROOT = Path(__file__).parent.parent.parent
MANAGE = [sys.executable, str(ROOT / "manage.py")]


def environment(**extra):
    dropped = ("DJANGO_SETTINGS_MODULE", "DJANGO_ALLOW_ASYNC_UNSAFE", "PYTHONDONTWRITEBYTECODE", "TEST_SHARED_DIR")
    kept = {name: value for name, value in os.environ.items() if name not in dropped}
    return kept | {"PYTHONUNBUFFERED": "1"} | {name: str(value) for name, value in extra.items()}


def manage(*args, **env):
    command = [*MANAGE, *map(str, args)]
    return subprocess.run(command, env=environment(**env), capture_output=True, text=True, timeout=300)


def in_a_shell(script, env):
    """What its last line of output says, in JSON."""
    done = manage("shell", "--command", script, **env)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def made_once(*command):
    """The data folder that this command leaves on a new site. All workers of a run share it, so only read from it."""
    name = hashlib.sha256(repr(command).encode()).hexdigest()
    folder = Path(os.environ["TEST_SHARED_DIR"], name)
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            draft = Path(tempfile.mkdtemp(dir=folder.parent))
            done = manage(*command, DUELO_DATA_DIR=draft, DATABASE_URL="", REDIS_URL="")
            assert done.returncode == 0, done.stderr
            draft.rename(folder)
    return folder


def _copy_static_files(folder):
    """Collecting and compressing them takes longer than all the rest of a first start."""
    if not (folder / "static.sha256").exists():
        collected = made_once("collectstatic", "--noinput")
        shutil.copytree(collected / "static", folder / "static", dirs_exist_ok=True)
        shutil.copy(collected / "static.sha256", folder)


def own_site(folder, with_static_files=True, **env):
    """The environment of a site apart from the test database. It is spared the slow parts of a first start."""
    folder.mkdir(exist_ok=True)
    solution.values()
    shutil.copy(solution.path(), folder)
    if with_static_files:
        _copy_static_files(folder)
        shutil.copytree(settings.LOCALE_PATHS[0], folder / "locale", dirs_exist_ok=True)
    return {"DUELO_DATA_DIR": folder, "DATABASE_URL": "", "REDIS_URL": ""} | env


def prepared(env, *command):
    """Runs `migrate` or `restore` on a new site and returns `env`. On SQLite, a copy of the result saves the time."""
    if env["DATABASE_URL"]:
        done = manage(*command, **env)
        assert done.returncode == 0, done.stderr
    else:
        for file in made_once(*command).glob("duelo.sqlite3*"):
            shutil.copy(file, env["DUELO_DATA_DIR"])
    return env


def migrated_site(folder, **options):
    """Like `own_site`, with the tables already in its database."""
    return prepared(own_site(folder, **options), "migrate")


class Server:
    def __init__(self, *args, command=MANAGE, port=0, **env):
        self._command, self._args, self.env = command, args, env
        self._log = Path(tempfile.mkstemp(dir=settings.DATA_DIR, suffix=".log")[1])
        self.is_manage_py = command == MANAGE
        self.port = port
        self.process = None

    @classmethod
    def on_test_database(cls, *args, **env):
        _copy_static_files(settings.DATA_DIR)
        return cls(*args, DUELO_DATA_DIR=settings.DATA_DIR, **env)

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def log(self):
        return self._log.read_text()

    def start(self):
        """A second start takes the same port."""
        earlier = len(self.log)
        self._launch([*self._command, "serve", "--port", str(self.port), *self._args])

        def address():
            assert self.process.poll() is None, self.log
            return re.search(r"running at http://127\.0\.0\.1:(\d+)/", self.log[earlier:])

        try:
            self.port = int(wait_for(address, 90)[1])
        except BaseException:
            self.process.kill()
            raise
        return self

    def _launch(self, command, **options):
        with self._log.open("a") as log:
            options |= {"env": environment(**self.env), "cwd": settings.DATA_DIR, "stdout": log, "stderr": log}
            self.process = subprocess.Popen(command, **options)

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        try:
            return self.process.wait(20)
        finally:
            self.process.kill()

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.stop()


def _heed_ctrl_c():
    """A shell's background job ignores SIGINT, and so would every process that it starts."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


class OtherServer(Server):
    """`runserver` or plain Daphne. It counts as started once it listens, set up or not."""

    def __init__(self, name, root=ROOT, **env):
        super().__init__(PYTHONPATH=f"{root}{os.pathsep}{ROOT}", **env)
        self.port = free_port()
        self._command = {
            "runserver": [sys.executable, root / "manage.py", "runserver", str(self.port)],
            "daphne": [sys.executable, "-m", "daphne", "--port", str(self.port), "config.asgi:application"],
        }[name]

    def start(self):
        self._launch(self._command, start_new_session=True, preexec_fn=_heed_ctrl_c)
        try:
            wait_for(lambda: self.process.poll() is not None or is_listening(self.port), 90)
            assert self.process.poll() is None, self.log
        except BaseException:
            self.stop(signal.SIGKILL)
            raise
        return self

    def stop(self, how=signal.SIGINT):
        """As Ctrl-C does, this also reaches the child of `runserver`."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, how)
        try:
            code = self.process.wait(20)
            wait_for(lambda: not is_listening(self.port))
            return code
        finally:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
