"""httpx without its limit of 5 s, which would make every test that asks a server a timed one."""

from functools import partial

import httpx

_SECONDS_UNTIL_STUCK = 60

AsyncClient = partial(httpx.AsyncClient, timeout=_SECONDS_UNTIL_STUCK)
Client = partial(httpx.Client, timeout=_SECONDS_UNTIL_STUCK)
get = partial(httpx.get, timeout=_SECONDS_UNTIL_STUCK)
post = partial(httpx.post, timeout=_SECONDS_UNTIL_STUCK)
