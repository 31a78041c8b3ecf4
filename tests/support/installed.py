"""Duelo as an operator has it: installed from its wheel, and started from the files that `duelo install` writes."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from tests.support.server import ROOT, Server
from tests.support.systemd import read_by_systemd

# Root's own Python may be closed to other users, and some tests run Duelo as one.
_IS_CLOSED = os.geteuid() == 0 and Path(sys.base_prefix).is_relative_to(Path.home())
PYTHON = "/usr/bin/python3" if _IS_CLOSED else sys.executable


def pip_install(wanted, venv):
    subprocess.run([PYTHON, "-m", "venv", "--without-pip", venv], check=True)
    pip = [sys.executable, "-m", "pip", "--python", venv / "bin/python", "install", "--quiet", "--no-compile"]
    subprocess.run([*pip, "--constraint", ROOT / "requirements/run.txt", wanted], check=True, timeout=900, umask=0o022)
    return venv / "bin/duelo"


def installed_once():
    """The `duelo` of an installed wheel, which all workers of a run share.

    It is in a folder `opt`, so that it looks for settings beside that folder and never in this machine's /etc.
    """
    folder = Path(os.environ["TEST_SHARED_DIR"], "wheel")
    program = folder / "opt/duelo/bin/duelo"
    with FileLock(folder.with_suffix(".lock")):
        if not program.exists():
            subprocess.run([sys.executable, "-m", "build", "--wheel", "--outdir", folder, ROOT], check=True)
            (wheel,) = folder.glob("*.whl")
            pip_install(wheel, program.parent.parent)
    return program


def installed_under(root):
    """A copy of that installation in `root/opt/duelo`."""
    shared, own = installed_once().parent.parent, root / "opt/duelo"
    shutil.copytree(shared, own, symlinks=True, copy_function=os.link)
    script = (own / "bin/duelo").read_text().replace(str(shared), str(own))
    (own / "bin/duelo").unlink()
    (own / "bin/duelo").write_text(script)
    (own / "bin/duelo").chmod(0o755)
    return own / "bin/duelo"


def run(program, *args, env=None, **options):
    """Runs it with next to no environment, as sudo and systemd do."""
    options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, "timeout": 300} | options
    bare = {"PATH": os.defpath, "HOME": "/nonexistent"}
    return subprocess.run([program, *map(str, args)], env=bare | (env or {}), **options)


class Unit:
    """What systemd would run for a written service."""

    def __init__(self, root, name):
        self.text = (root / "etc/systemd/system" / name).read_text()
        self.command = self["ExecStart"].split()
        self.env = dict([self["Environment"].split("=")]) | read_by_systemd(self["EnvironmentFile"])

    def __getitem__(self, key):
        return re.search(rf"^{key}=(.*)", self.text, re.M)[1]


class Service(Server):
    def __init__(self, root, **process_options):
        super().__init__()
        self._unit, self._process_options = Unit(root, "duelo.service"), process_options

    def _launch(self, command):
        with self._log.open("a") as log:
            options = {"env": self._unit.env, "cwd": "/", "stdout": log, "stderr": log}
            self.process = subprocess.Popen(self._unit.command, **options, **self._process_options)
