"""Lets root run a command as the owner of the site's data. A file that root left there would break the service."""

import os
import pwd
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

SERVICE_USER = "duelo"
_ROOT = 0


def is_the_services(folder: Path) -> bool:
    with suppress(OSError, KeyError):  # There is no such folder, or its owner has no name.
        return folder.owner() == SERVICE_USER
    return False


def become_owner_of(folder: Path, may_return: bool) -> None:
    """With `may_return`, the command can still use `as_caller`. The programs that it starts never can."""
    if sys.platform != "linux" or os.geteuid() != _ROOT or not folder.exists():
        return  # If root makes the folder, systemd hands all of it to the service's user at the next start.
    owner = folder.stat()
    if owner.st_uid != _ROOT:
        os.setgroups([])
        with suppress(KeyError):  # One of the owner's other groups may be what opens Redis's socket.
            os.initgroups(pwd.getpwuid(owner.st_uid).pw_name, owner.st_gid)
        os.setgid(owner.st_gid)
        os.setresuid(owner.st_uid, owner.st_uid, _ROOT if may_return else owner.st_uid)
        os.environ["HOME"] = str(folder)  # PostgreSQL's client looks for certificates there, as under the service.


def as_caller() -> AbstractContextManager[None]:
    """Gives the rights of whoever ran the command, for a file that they named. Do not use the database inside it."""
    return _acting_as(os.getresuid()[2] if sys.platform == "linux" else os.geteuid())


def as_site() -> AbstractContextManager[None]:
    """Goes back to the site's rights inside `as_caller`."""
    return _acting_as(os.getuid())


@contextmanager
def _acting_as(user: int) -> Iterator[None]:
    before = os.geteuid()
    os.seteuid(user)
    try:
        yield
    finally:
        os.seteuid(before)


def give_to_owner_of(folder: Path, descriptor: int) -> None:
    """Makes a file that root writes for the site belong to the owner of its folder, who may have to replace it."""
    if os.geteuid() == _ROOT != os.getuid():
        owner = folder.stat()
        os.fchown(descriptor, owner.st_uid, owner.st_gid)
