from datetime import UTC, datetime

import pytest
import time_machine

from tests.support.clock import Clock


@pytest.fixture
def clock(db):
    """At noon UTC on 10 March 2027."""
    with time_machine.travel(datetime(2027, 3, 10, 12, tzinfo=UTC), tick=False) as traveller:
        yield Clock(traveller)
