from datetime import UTC, datetime

import pytest
import time_machine

from lobby.groups.management import audit
from tests.support.clock import Clock
from tests.support.groups import founded


@pytest.fixture
def clock(db):
    """It starts at noon on 10 March 2027, and moves on by itself, so that events have an order."""
    with time_machine.travel(datetime(2027, 3, 10, 12, tzinfo=UTC)) as traveller:
        yield Clock(traveller)


@pytest.fixture
def group(clock, ana, beto, cleo):
    """Ana's group in Madrid, which Beto and then Cleo have joined. Whatever a test does to it, the audit must pass."""
    yield founded(ana, beto, cleo)
    assert list(audit.findings(lambda *progress: None)) == []
