"""The Redis cache, for rate limits and job claims. While Redis is down it uses local memory, so logins still work."""

from typing import Any

from django.core.cache import caches
from django.core.cache.backends.redis import RedisCache
from redis import RedisError

SECONDS_BEFORE_RETRY = 2
_REDIS_IS_DOWN = "redis-is-down"


def _with_fallback(name: str) -> Any:
    def method(self: "SharedCache", *args: Any, **kwargs: Any) -> Any:
        if not caches["local"].has_key(_REDIS_IS_DOWN):
            try:
                return getattr(RedisCache, name)(self, *args, **kwargs)
            except RedisError:
                caches["local"].set(_REDIS_IS_DOWN, True, SECONDS_BEFORE_RETRY)
        return getattr(caches["local"], name)(*args, **kwargs)

    return method


class SharedCache(RedisCache):
    add = _with_fallback("add")
    get = _with_fallback("get")
    set = _with_fallback("set")
    incr = _with_fallback("incr")
    delete = _with_fallback("delete")
