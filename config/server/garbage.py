"""Garbage collection in many short pauses.

Python collects once allocations outnumber releases. Play releases as much as it allocates, so that comes seldom, and
then stops every move for up to 70 ms.
"""

import asyncio
import gc
from itertools import count

_SECONDS_BETWEEN = 0.5
_TURNS_BETWEEN_FULL_ONES = 240


def collect_seldom() -> None:
    gc.freeze()  # what is loaded by now stays, so collections need not walk it
    gc.set_threshold(20_000)  # most garbage is freed by counting; the default collects on nearly every move


async def collect_by_the_clock() -> None:
    collect_seldom()
    for turn in count(1):
        await asyncio.sleep(_SECONDS_BETWEEN)
        gc.collect(1 if turn % _TURNS_BETWEEN_FULL_ONES else 2)
