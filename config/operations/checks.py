"""What `check --deploy` finds missing on a public site. They are warnings, because the site runs without any of it."""

import shutil
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core import checks
from django.utils import timezone

from config.operations import backups, proxies

RECENT = timedelta(days=2)  # One run of the daily timer may be missed.
MEGABYTE = 1_000_000
LEAST_FREE_BYTES = 500 * MEGABYTE

Warnings = list[checks.CheckMessage]


def _warning(number: int, problem: str, remedy: str) -> Warnings:
    return [checks.Warning(problem, hint=remedy, obj="Duelo", id=f"duelo.W{number:03}")]


@checks.register("duelo", deploy=True)
def https(**options: Any) -> Warnings:
    if settings.PUBLIC_URL.startswith("https:"):
        return []
    return _warning(
        1,
        "The site has no https address, so passwords cross the network unencrypted.",
        "Run `duelo install`, or put a proxy in front and set DUELO_PUBLIC_URL to its https address.",
    )


@checks.register("duelo", deploy=True)
def mail(**options: Any) -> Warnings:
    if not settings.EMAIL_BACKEND.endswith((".dummy.EmailBackend", ".console.EmailBackend")):
        return []
    return _warning(
        2,
        "The site cannot send mail, so players cannot reset a forgotten password by themselves.",
        "Set DUELO_EMAIL_URL to your mail server, like smtp+tls://user:password@mail.example.org.",
    )


@checks.register("duelo", deploy=True)
def contact(**options: Any) -> Warnings:
    if settings.CONTACT:
        return []
    return _warning(3, "Players have no way to contact you.", "Set DUELO_CONTACT to an e-mail or web address.")


@checks.register("duelo", deploy=True)
def operator(**options: Any) -> Warnings:
    if settings.OPERATOR:
        return []
    return _warning(
        4, "The privacy page cannot say who runs the site.", "Set DUELO_OPERATOR to your name or your club's."
    )


@checks.register("duelo", deploy=True)
def recent_backup(**options: Any) -> Warnings:
    last = backups.last_made_at()
    if last and abs(timezone.now() - last) <= RECENT:
        return []
    return _warning(
        5,
        f"There is no recent backup: the last is from {last:%Y-%m-%d}." if last else "There is no backup yet.",
        "Run `duelo backup` now. For one every day, run `systemctl enable --now duelo-backup.timer`; "
        "`journalctl -u duelo-backup` says why one failed.",
    )


@checks.register("duelo", deploy=True)
def disk_space(**options: Any) -> Warnings:
    database = Path(settings.DATA_DIR) / "duelo.sqlite3"
    # A migration may copy the largest table, and the write-ahead log then holds that copy too.
    needed = LEAST_FREE_BYTES + (2 * database.stat().st_size if database.exists() else 0)
    free = shutil.disk_usage(settings.DATA_DIR).free
    if free >= needed:
        return []
    return _warning(
        6,
        f"Disk space is low: {settings.DATA_DIR} has {free // MEGABYTE:,} MB free. On a full disk nobody can play.",
        f"Keep at least {needed // MEGABYTE:,} MB free, for backups and upgrades.",
    )


@checks.register("duelo", deploy=True)
def listed_proxy(**options: Any) -> Warnings:
    effect = "so all players share one address's limits on logins and sign-ups."
    if address := proxies.unlisted():
        return _warning(
            7,
            f"Requests come through a proxy at {address} that is not listed, {effect}",
            f"If that proxy is yours, add {address} to DUELO_PROXIES and restart the site.",
        )
    if settings.PUBLIC_URL.startswith("https:") and not settings.PROXIES:
        return _warning(
            7,
            f"The proxy that gives the site its https is not listed, {effect}",
            "Set DUELO_PROXIES to the proxy's address, which is 127.0.0.1 if it runs on this machine.",
        )
    return []
