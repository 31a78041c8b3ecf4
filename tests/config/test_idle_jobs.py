"""With nothing to do, a job reads only its backlog's index, even if the statistics are from a busy moment."""

import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from duels.models import Rating
from duels.ratings import leaderboard
from lobby.daily import ranking as daily_ranking
from lobby.daily.models import Entry
from tests.support.daily import crowd

pytestmark = pytest.mark.scaled


@pytest.mark.parametrize(
    ("job", "model", "busy", "idle", "index"),
    [
        (daily_ranking.rank_backlog, Entry, {"is_stale": True}, {"is_stale": False}, "daily_stale"),
        (leaderboard.update_bands, Rating, {"provisional": False}, {"counted_mu": F("mu")}, "uncounted"),
    ],
)
def test_it_does_not_read_the_table(db, job, model, busy, idle, index):
    crowd(timezone.localdate(), [(250, 0)] * 2000)
    with connection.cursor() as cursor:
        model.objects.update(**busy)
        cursor.execute(f"ANALYZE {model._meta.db_table}")
        model.objects.update(**idle)
        with CaptureQueriesContext(connection) as captured:
            job()
        (query,) = captured
        cursor.execute(f"{connection.ops.explain_query_prefix()} {query['sql']}")
        assert index in str(cursor.fetchall())
