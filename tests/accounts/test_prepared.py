from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import User
from accounts.prepared import prepared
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
