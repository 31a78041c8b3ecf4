"""Decides which automatic backups to keep.

The backups are taken in the order in which they were made, and are counted by the days and weeks that have one. A gap
or a wrong clock therefore costs no more of them than an ordinary day does.
"""

from collections.abc import Callable, Hashable, Iterable
from datetime import date
from typing import NamedTuple

DAILY, BEFORE_UPGRADE = "daily", "before-upgrade"
DAYS, WEEKS, UPGRADES = 7, 4, 3
# The privacy page says how long backups keep what a player has deleted, so it must change with these.
DAYS_UNTIL_DELETED = {DAILY: 35, BEFORE_UPGRADE: 30}


class Backup(NamedTuple):
    number: int  # Each is higher than all before it, whatever the clock said.
    kind: str
    day: date


def to_keep(backups: Iterable[Backup]) -> set[Backup]:
    newest_first = sorted(backups, reverse=True)
    regular = [each for each in newest_first if each.kind == DAILY]
    daily = _newest_of_each(regular, lambda day: day)[:DAYS]
    weekly = [each for each in _newest_of_each(regular, lambda day: day.isocalendar()[:2]) if each not in daily][:WEEKS]
    upgrades = [each for each in newest_first if each.kind == BEFORE_UPGRADE][:UPGRADES]

    def is_recent(backup: Backup) -> bool:
        return abs(newest_first[0].day - backup.day).days < DAYS_UNTIL_DELETED[backup.kind]

    # An operator who backs up a damaged site before restoring it must not lose that morning's backup by it.
    first_of_today = [each for each in regular if each.day == regular[0].day][-1:]
    kept = {*daily, *first_of_today, *weekly, *upgrades}
    # Age counts only once a week of backups agrees on the date. Until then, the old ones may be all that is good.
    return set(filter(is_recent, kept)) if len(daily) == DAYS and all(map(is_recent, daily)) else kept


def _newest_of_each(newest_first: list[Backup], period_of: Callable[[date], Hashable]) -> list[Backup]:
    found: dict[Hashable, Backup] = {}
    for each in newest_first:
        found.setdefault(period_of(each.day), each)
    return list(found.values())
