"""Finds each app's modules by their names, as Django finds `admin.py` and `models.py`."""

from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

from django.conf import settings


def app_modules(name: str) -> list[ModuleType]:
    """Imports the module of this name, such as "jobs", from every app that has one. The lowest app comes first."""
    found = []
    for path in (f"{app}.{name}" for app in settings.DUELO_APPS):
        try:
            found.append(import_module(path))
        except ModuleNotFoundError as error:
            if not f"{path}.".startswith(f"{error.name}."):  # The module exists, and one of its own imports failed.
                raise
    return found


@cache
def defined_in(module_name: str, cls: type) -> dict[str, Any]:
    """The instances of `cls` at the top level of each app's module of this name, by their `name`."""
    found: dict[str, Any] = {}
    for module in app_modules(module_name):
        for each in vars(module).values():
            if issubclass(type(each), cls) and found.setdefault(each.name, each) is not each:
                raise LookupError(f"{module.__name__} has a second {cls.__name__} called {each.name!r}.")
    return found
