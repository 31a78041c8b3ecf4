"""The entry point behind both `manage.py` and the installed `duelo` command."""

import atexit
import gc
import os
import sys
import tomllib
from argparse import ArgumentParser
from importlib import metadata
from pathlib import Path

COMMANDS = ["serve", "status", "backup", "restore", "moderator", "audit", "demo", "solve", "replay", "review"]


def main() -> None:
    # Garbage collection while Django loads, and again at exit, frees little and takes a quarter of a short command.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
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
        settings.INSTALLED_APPS  # noqa: B018 - loads the settings, whose errors deserve one line
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    if sys.argv[1:] in (["--version"], ["version"]):
        print(f"Duelo {_version()}")
    elif sys.argv[1:] in ([], ["--help"], ["-h"]):
        print(_overview())
    else:
        execute_from_command_line(sys.argv)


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
