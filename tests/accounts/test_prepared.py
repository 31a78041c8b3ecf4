from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from accounts.models import User
from config.db.prepared import prepared, prepared_update
from duels.models import Duel, Status
from tests.support.duels import table
from tests.support.players import make_player
from tests.support.races import together


def joined_since(name, since):
    return User.objects.filter(date_joined__gte=since, is_bot=False).exclude(username=name).select_related("rating")


def test_it_gives_what_the_queryset_would_for_any_arguments(ana, beto, django_assert_num_queries):
    User.objects.filter(pk=ana.pk).update(date_joined=timezone.now() - timedelta(days=2))
    ask = prepared(lambda name, since: joined_since(name, since).order_by("pk"))
    for name, days, expected in [("", 3, [ana, beto]), ("Beto", 3, [ana]), ("' OR %s --", 1, [beto]), ("Ana", -1, [])]:
        since = timezone.localtime(timezone.now() - timedelta(days=days), timezone.get_fixed_timezone(-600))
        with django_assert_num_queries(1):
            found = [(each, each.rating.mu, each.muted) for each in ask(name, since)]
        assert found == [(each, 1500, ["mail:seated"]) for each in expected]


@pytest.mark.django_db(transaction=True)
def test_threads_share_a_query_but_not_its_arguments_or_connection():
    name_of = prepared(lambda pk: User.objects.filter(pk=pk).values_list("username", flat=True))
    players = [make_player() for _ in range(4)]
    asked = [lambda each=each: {name for _ in range(200) for name in name_of(each.pk)} for each in players]
    assert together(*asked) == [{each.username} for each in players]


def test_an_update_stores_what_the_queryset_would_in_the_rows_that_match(ana, beto):
    duel, other = table(ana, beto), table(make_player())
    columns = ["status", "barred", "wait_left", "void_at", "host_moves", "guest_id"]

    @prepared_update
    def update(duel_id, version, step, *values):
        changes = dict(zip(columns, values, strict=True), version=F("version") + step)
        return Duel.objects.filter(pk=duel_id, version=version), changes

    soon = timezone.localtime(timezone.now(), timezone.get_fixed_timezone(-600))
    for values in [
        (Status.VOID, [1, 2], timedelta(days=1, microseconds=5), soon, "' OR %s --", None),
        (Status.PLAYING, [], timedelta(), None, "", beto.pk),
    ]:
        assert [update(duel.pk, duel.version, 2, *values) for _ in range(2)] == [1, 0]
        assert Duel.objects.values_list("version", *columns).get(pk=duel.pk) == (duel.version + 2, *values)
        duel.refresh_from_db()
    assert Duel.objects.get(pk=other.pk).version == other.version
