"""How an app plugs in: its `wiring.py` lists all that it brings, as `WIRING`. Only INSTALLED_APPS names the app."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Generic, TypeVar, cast

from django.apps import AppConfig, apps
from django.utils.module_loading import module_has_submodule

_T = TypeVar("_T")
_F = TypeVar("_F")
_cached = cast("Callable[[_F], _F]", cache)  # Its own stubs would lose the types of what is declared.


def wired_apps() -> list[AppConfig]:
    """The lowest first."""
    return [app for app in apps.get_app_configs() if module_has_submodule(app.module, "wiring")][::-1]


@_cached
def declared(sort: type[_T]) -> list[_T]:
    wirings = (import_module(f"{app.name}.wiring").WIRING for app in wired_apps())
    return [each for wiring in wirings for each in wiring if isinstance(each, sort)]


@_cached
def declared_as(sort: type[_T], name: str) -> _T:
    found = [each for each in declared(sort) if getattr(each, "name", None) == name]
    if len(found) != 1:
        raise LookupError(f"The apps' wiring must have one {sort.__name__} called {name!r}, and has {len(found)}.")
    return found[0]


class Hook(Generic[_T]):
    """A moment that any app can act on, by declaring a `When`."""

    def __call__(self, subject: _T) -> None:
        for each in declared(When):
            if each.hook is self:
                each.work(subject)


@dataclass(frozen=True)
class When(Generic[_T]):
    hook: Hook[_T]
    work: Callable[[_T], object]


@dataclass(frozen=True)
class Slot:
    """A template that is rendered wherever another app's has `{% slot "name" %}`, with that page's context."""

    name: str
    template: str
