"""Places come from counts by band, and must be those of a plain sort, however far behind the job is."""

from random import Random

import pytest
from django.db.models import F

from accounts.models import Measure, User
from accounts.players import data
from accounts.players.sanctions import update_access
from duels.models import Band, Rating
from duels.ratings import leaderboard
from tests.support.duels import quick_win
from tests.support.players import client_of, make_player
from tests.support.races import together

pytestmark = pytest.mark.scaled


def crowd(size, rng):
    players = User.objects.bulk_create(User(username=f"p{each}", name_key=f"p{each}") for each in range(size))
    strengths = [rng.choice([1500, 1500.5, -3.2, rng.gauss(1500, 3), rng.gauss(1500, 200)]) for _ in players]
    Rating.objects.bulk_create(
        Rating(player=player, mu=mu, duels=10, provisional=rng.random() < 0.1)
        for player, mu in zip(players, strengths, strict=True)
    )
    return players


def set_banned(player, is_banned):
    Measure.objects.filter(player=player).update(in_force=False)
    if is_banned:
        Measure.objects.create(kind=Measure.Kind.BAN, player=player, moderator=player, in_force=True)
    update_access(player.pk)


def check_places(rng):
    everyone = list(User.objects.select_related("rating"))
    listed = [each for each in everyone if each.is_active and not each.rating.provisional]
    expected = [each.pk for each in sorted(listed, key=lambda each: (-each.rating.mu, each.pk))]
    pages = [leaderboard.page(number) for number in range(1, 6)]
    assert [each.pk for page in pages for each in page.items] == expected
    assert [page.has_next for page in pages] == [len(expected) > 50 * number for number in range(1, 6)]
    places = {pk: place for place, pk in enumerate(expected, 1)}
    circle = rng.sample(everyone, 15)
    assert [leaderboard.place_of(each) for each in circle] == [places.get(each.pk) for each in circle]
    narrowed = leaderboard.with_places(leaderboard.page_among([each.pk for each in circle], 1))
    assert [row[0] for row in narrowed] == sorted(places[each.pk] for each in circle if each.pk in places)
    assert list(leaderboard.findings()) == []


@pytest.mark.parametrize("seed", range(3))
def test_places_and_pages_are_exact_before_and_after_the_job(db, seed):
    rng = Random(seed)
    players = crowd(160, rng)
    changes = [
        lambda player: Rating.objects.filter(pk=player.pk).update(mu=F("mu") + rng.gauss(0, 20)),
        lambda player: Rating.objects.filter(pk=player.pk).update(provisional=rng.random() < 0.5),
        lambda player: set_banned(player, rng.random() < 0.5),
        data.erase,
    ]
    for _ in range(6):
        check_places(rng)
        leaderboard.update_bands()
        assert not leaderboard.backlog().exists()
        check_places(rng)
        for player in rng.choices(players[:40], k=20):
            rng.choices(changes, [4, 2, 4, 1])[0](player)


def test_the_last_page_and_my_place_are_shown(db):
    crowd(130, Random(0))
    me = make_player("Last", strength=-50)
    Rating.objects.update(provisional=False)
    leaderboard.update_bands()
    page = client_of(me).get("/leaderboard/?page=3").text
    assert ("You are number 131," in page, "<td>101</td>" in page, "<td>100</td>" in page) == (True, True, False)
    assert client_of(None).get("/api/leaderboard/?page=4").json() == {"players": [], "next_page": None}


def test_audit_notices_a_wrong_count(db):
    crowd(20, Random(0))
    leaderboard.update_bands()
    Band.objects.filter(pk=3000).update(players=F("players") + 1)
    assert "counted at strength 1500," in next(leaderboard.findings())


@pytest.mark.django_db(transaction=True)
def test_counting_beside_results_and_bans_loses_nobody():
    rng = Random(0)
    players = list(User.objects.filter(pk__in=[each.pk for each in crowd(30, rng)]))
    for one, other, third in zip(players[:6], players[6:], players[12:], strict=False):
        acts = [lambda: quick_win(one, other), lambda: set_banned(third, True)]  # noqa: B023
        together(*acts, leaderboard.update_bands, leaderboard.update_bands)
    check_places(rng)
