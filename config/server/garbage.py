"""Collects garbage on a timer, so that there are many short pauses instead of a few long ones.

Python collects when allocations outnumber releases. Play releases about as much as it allocates, so that happens
seldom, and then stops every move for up to 70 ms.
"""

import asyncio
import gc
from itertools import count

_SECONDS_BETWEEN = 0.5
_FULL_COLLECTION_EVERY = 240


def collect_seldom() -> None:
    gc.freeze()  # What is loaded by now is never freed, so collections can skip it.
    gc.set_threshold(20_000)  # Reference counting frees most garbage. The default collects on nearly every move.


async def collect_periodically() -> None:
    collect_seldom()
    for number in count(1):
        await asyncio.sleep(_SECONDS_BETWEEN)
        gc.collect(1 if number % _FULL_COLLECTION_EVERY else 2)
