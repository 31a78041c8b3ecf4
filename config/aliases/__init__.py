"""Released names that have moved or been renamed. Each is looked up when a program first asks for it.

This is the one exception to the rules on layers and circles. The project's own code uses none of these names.
"""

import sys
from functools import partial
from pkgutil import resolve_name
from typing import Any

_OLD = "config.aliases.old_forms"  # for what cannot simply point to its successor


def _same(module_name: str, names: str) -> dict[str, str]:
    return {name: f"{module_name}:{name}" for name in names.split()}


# By the module that a name was released in. `Class.name` is an attribute of one of its classes.
MOVED: dict[str, dict[str, str]] = {
    "accounts.blocks": _same(_OLD, "kept_apart"),
    "accounts.erasure": {"erase": "accounts.player_data:erase"},
    "accounts.live.database": {"mail": "accounts.live.database:slow_chores"},
    "accounts.live.presence": {
        "Census": f"{_OLD}:Census",
        "Presence.census": f"{_OLD}:census",
        "Presence.count_spectators": f"{_OLD}:count_spectators",
        "Presence.spectators_of": f"{_OLD}:spectators_of",
        "ProcessReport.spectators": "accounts.live.presence:ProcessReport.counts",
    },
    "accounts.live.relay": {"Relay.share_census": f"{_OLD}:share_census"},
    "accounts.mail": {"send_due": f"{_OLD}:send_due"},
    "accounts.models.notices": {"Notice.Kind": f"{_OLD}:NoticeKinds"},
    "accounts.notices": {"tell_the_invited_too_late": f"{_OLD}:tell_the_invited_too_late"},
    "accounts.views": {"player_or_404": "accounts.http:player_or_404"},
    "config.moderation.lists": {"DuelAdmin.kind": "config.moderation.lists:DuelAdmin.stakes"},
    "config.my_data": _same("accounts.data_views", "delete_account download"),
    "config.server.chores": {
        "take_attendance": "accounts.live.relay:relay.take_attendance",
        **_same(_OLD, "enforce_sanctions review_results send_mail sweep_duels tidy_up"),
    },
    "duels.models": {"Pulse": "duels.models:Heartbeat"},
    "duels.models.pulse": {"Pulse": "duels.models:Heartbeat"},
    "duels.seats": {"Seat": "duels.models:Seat"},
    "duels.value_table": {
        "table": "duels.solution:values",
        **_same("duels.solution", "build_in_background load path"),
    },
    "lobby.admission": _same(_OLD, "check_has_room"),
    "lobby.presenters": {"HallLists": f"{_OLD}:HallLists", "own_lists": f"{_OLD}:own_lists"},
    "lobby.selectors": {
        "Affairs": "lobby.selectors:OwnContents",
        "Hall": "lobby.selectors:SharedContents",
        "read_affairs": "lobby.selectors:read_own_contents",
        "read_hall": "lobby.selectors:read_shared_contents",
    },
    "lobby.views.offers": {"seating_action": "lobby.decorators:seating_action"},
}


def keep(module_name: str) -> None:
    """The last line of a module that has lost a name. A `__getattr__` of its own would hide typos from mypy."""
    module = vars(sys.modules[module_name])
    module["__getattr__"] = partial(_look_up, module_name)
    for name, target in MOVED[module_name].items():
        owner, _, attribute = name.rpartition(".")
        if owner:
            setattr(module[owner], attribute, _Attribute(target))


def _look_up(module_name: str, name: str) -> Any:
    if name not in MOVED[module_name]:
        raise AttributeError(f"module {module_name!r} has no attribute {name!r}")
    return resolve_name(MOVED[module_name][name])


class _Attribute:
    def __init__(self, target: str) -> None:
        self._target = target

    def __get__(self, instance: object, owner: type) -> Any:
        found = resolve_name(self._target)
        return found.__get__(instance, owner) if hasattr(found, "__get__") else found
