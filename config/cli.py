"""The entry point behind both `manage.py` and the installed `duelo` command."""

import atexit
import gc
import os
import sys
import tempfile
import tomllib
from argparse import ArgumentParser
from importlib import metadata
from pathlib import Path

COMMANDS = [
    "install",
    "serve",
    "status",
    "backup",
    "restore",
    "moderator",
    "audit",
    "demo",
    "solve",
    "replay",
    "review",
]
_OVERVIEW: tuple[list[str], ...] = ([], ["--help"], ["-h"])
_READ_ONLY_RECORDS = ("replay", "review")
_NAME_A_FILE = ("backup", "restore")


def main() -> None:
    # Garbage collection while Django loads, and again at exit, frees little and takes a quarter of a short command.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    if sys.argv[1:] in (["--version"], ["version"]):
        print(f"Duelo {_version()}")
        return
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    try:
        from django.conf import settings
    except ModuleNotFoundError:
        sys.exit("Django is missing: run `make run` once, then use .venv/bin/python manage.py.")
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line
    from django.core.management.base import handle_default_options

    early = ArgumentParser(add_help=False, allow_abbrev=False)
    early.add_argument("--settings")
    early.add_argument("--pythonpath")
    handle_default_options(early.parse_known_args(sys.argv[2:])[0])
    try:
        if sys.argv[1:] in _OVERVIEW or sys.argv[1] in ("install", "help"):
            _use_no_site()
        elif sys.argv[1] not in _READ_ONLY_RECORDS:
            _use_the_installed_site(sys.argv[1])
        settings.INSTALLED_APPS  # noqa: B018 - loads the settings, whose errors deserve one line
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    if sys.argv[1:] in _OVERVIEW:
        print(_overview())
    else:
        execute_from_command_line(sys.argv)


def _use_no_site() -> None:
    """Gives Django the default settings and a temporary data folder, so that no site is needed and none is made."""
    for name in list(os.environ):
        if name.startswith("DUELO_") or name in ("DATABASE_URL", "REDIS_URL"):
            del os.environ[name]
    folder = tempfile.TemporaryDirectory(prefix="duelo-")
    atexit.register(folder.cleanup)
    os.environ["DUELO_DATA_DIR"] = folder.name


def _use_the_installed_site(command: str) -> None:
    from config.setup import settings_file, site_user

    if path := settings_file.find():
        settings_file.load(path)
    # Root switches to the folder's owner only on an installed site, which has a settings file or belongs to the
    # service's user. In any other folder, such as a container's volume, the command goes on as root.
    if (folder := os.environ.get("DUELO_DATA_DIR", "").strip()) and (path or site_user.is_the_services(Path(folder))):
        site_user.become_owner_of(Path(folder), may_return=command in _NAME_A_FILE)


def _version() -> str:
    checkout = Path(__file__).parent.parent / "pyproject.toml"
    if (checkout.parent / "templates").is_dir() and checkout.exists():
        return str(tomllib.loads(checkout.read_text(encoding="utf-8"))["project"]["version"])
    return metadata.version("duelo")


def _overview() -> str:
    """The help text, with only the operator's commands. Django's own would bury them among thirty others."""
    import django
    from django.core.management import get_commands, load_command_class

    django.setup()
    program = Path(sys.argv[0]).name
    lines = [f"  {name:10} {load_command_class(get_commands()[name], name).help.split('. ')[0]}" for name in COMMANDS]
    more = f"`{program} COMMAND --help` says more, and `{program} help` lists Django's commands too."
    return "\n".join([f"Usage: {program} COMMAND", "", *(line.rstrip(".") for line in lines), "", more])
