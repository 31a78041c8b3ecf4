"""With nothing to do, a chore reads only its backlog's index, even if the statistics are from a busy moment."""

import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts import ranking as leaderboard
from accounts.models import Rating
from lobby.daily import ranking as daily_ranking
from lobby.daily.models import Entry
from tests.support.daily import crowd


@pytest.mark.parametrize(
    ("chore", "model", "busy", "idle", "index"),
    [
        (daily_ranking.catch_up, Entry, {"is_stale": True}, {"is_stale": False}, "daily_stale"),
        (leaderboard.catch_up, Rating, {"provisional": False}, {"counted_mu": F("mu")}, "uncounted"),
    ],
)
def test_it_does_not_read_the_table(db, chore, model, busy, idle, index):
    crowd(timezone.localdate(), [(250, 0)] * 2000)
    with connection.cursor() as cursor:
        model.objects.update(**busy)
        cursor.execute(f"ANALYZE {model._meta.db_table}")
        model.objects.update(**idle)
        with CaptureQueriesContext(connection) as captured:
            chore()
        (query,) = captured
        cursor.execute(f"{connection.ops.explain_query_prefix()} {query['sql']}")
        assert index in str(cursor.fetchall())
