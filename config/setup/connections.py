"""The settings for the database and for Redis."""

from pathlib import Path
from typing import Any

from redis.connection import parse_url

from config.setup import environment

# With FULL, and on macOS with fullfsync too, an acknowledged move survives a power cut.
# With IMMEDIATE, writers queue instead of failing.
# `config.operations.ownership` turns on the write-ahead log, once it knows that the file is ours.
_SQLITE = {
    "init_command": "PRAGMA synchronous=FULL; PRAGMA fullfsync=ON",
    "transaction_mode": "IMMEDIATE",
    "timeout": 5,
}
# A server that has vanished must give an error, not a wait of many minutes.
_POSTGRESQL = {"connect_timeout": 5, "tcp_user_timeout": 10_000, "keepalives_idle": 10, "keepalives_interval": 2}
_REDIS = {"socket_connect_timeout": 1, "socket_timeout": 1}


def database(data_folder: Path) -> dict[str, Any]:
    if not environment.DATABASE:
        return {"ENGINE": "django.db.backends.sqlite3", "NAME": data_folder / "duelo.sqlite3", "OPTIONS": _SQLITE}
    options = _POSTGRESQL | environment.DATABASE.get("OPTIONS", {})
    # A pooler loses cursors that outlive their transaction. `database.snapshot` turns them on inside its own.
    return {"DISABLE_SERVER_SIDE_CURSORS": True} | environment.DATABASE | {"OPTIONS": options}


def caches() -> dict[str, dict[str, Any]]:
    # Rate limits live here, and must not be pushed out.
    local = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 100_000}}
    # LOCATION is a list, because Django splits a string at each comma and semicolon, even inside the password.
    shared: dict[str, Any] = {
        "BACKEND": "config.setup.cache.SharedCache",
        "LOCATION": [environment.REDIS_URL],
        "OPTIONS": _REDIS,
    }
    shared["VERSION"] = 2  # Values are pickled, so raise this when a class whose instances are cached has moved.
    return {"local": local, "default": shared if environment.REDIS_URL else local}


def channel_layer() -> dict[str, Any]:
    url = environment.REDIS_URL
    if not url:
        return {"BACKEND": "channels.layers.InMemoryChannelLayer"}
    # Redis has one set of channels for all its databases, so the number has to be in their names.
    config = {"hosts": [{"address": url, **_REDIS}], "prefix": f"duelo/{parse_url(url).get('db', 0)}"}
    return {"BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer", "CONFIG": config}
