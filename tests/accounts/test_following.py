import re
from unittest.mock import patch

import pytest

from accounts.models import Block, Follow
from accounts.players import following
from accounts.players.data import erase
from config.live.presence import Presence
from config.operations import audit
from duels.models import Rating
from duels.services.bots import BOTS
from lobby import selectors
from lobby.services import departures
from tests.support.downloads import export
from tests.support.duels import quick_win, refused
from tests.support.players import client_of, log_in, make_player
from tests.support.races import together

pytestmark = pytest.mark.scaled


def test_a_profile_and_a_result_offer_to_follow_and_then_to_stop(ana, beto):
    client = client_of(ana)
    assert "/players/Beto/following/" in client.get(quick_win(ana, beto).get_absolute_url()).text
    for action in ("follow", "unfollow", "follow"):
        for page in ("/players/Beto/", "/players/Beto/following/"):
            assert f"/players/Beto/{action}/" in client.get(page).text
        client.post(f"/players/Beto/{action}/")
    assert (following.followed_by(ana), beto.notices.exclude(kind="loss").count()) == ({beto.pk}, 0)
    assert "/players/Beto/unfollow/" in client.get("/account/").text


def test_a_press_while_logged_out_counts_after_logging_in(ana, beto, client):
    client.post("/players/Beto/follow/", headers={"Referer": "http://testserver/players/Beto/"})
    client.get(log_in("Ana", client, next="/players/Beto/").url)
    assert following.followed_by(ana) == {beto.pk}


def test_nobody_follows_themselves_a_bot_somebody_shut_out_or_too_many(ana, beto, cleo):
    for other in (ana, BOTS["pip"].player(), make_player(is_active=False)):
        with refused("cannot_follow"):
            following.follow(ana, other)
    following.follow(ana, beto)
    with patch.object(following, "MOST_FOLLOWED", 1), refused("follows_too_many"):
        following.follow(ana, cleo)


def test_a_block_ends_it_both_ways_and_lifting_it_brings_nothing_back(ana, beto):
    for pair in [(ana, beto), (beto, ana)]:
        following.follow(*pair)
    departures.block(ana, beto)
    for pair in [(ana, beto), (beto, ana)]:
        with refused("cannot_follow"):
            following.follow(*pair)
    departures.unblock(ana, beto)
    assert not Follow.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_no_follow_slips_past_a_block():
    for _ in range(5):
        one, other = make_player(), make_player()
        together(lambda: following.follow(one, other), lambda: departures.block(other, one))  # noqa: B023
    assert not Follow.objects.exists()


def test_they_come_first_in_who_is_online_even_if_many_came_later(ana, beto, cleo):
    following.follow(ana, cleo)
    following.follow(ana, make_player("Offline"))
    presence = Presence()
    for player in (cleo, ana, beto):
        presence.arrive(player.pk)
    with patch.object(selectors, "presence", presence), patch.object(selectors, "MAX_ONLINE", 2):
        lists = [client_of(each).get("/watch/").context["parts"]["online"] for each in (ana, beto)]
    assert [re.findall(r'href="/players/(\w+)/"', each) for each in lists] == [["Cleo", "Ana", "Beto"], ["Ana", "Beto"]]


def test_they_come_first_among_names_to_invite_and_are_offered_before_any_is_typed(ana):
    for name in ("Bea", "Berta"):
        last = make_player(name)
    following.follow(ana, last)
    names = [
        re.findall(r'value="(\w+)"', client_of(ana).get("/names/", {"invite": typed}).text) for typed in ("be", "")
    ]
    assert names == [["Berta", "Bea"], ["Berta"]]


def test_the_leaderboard_narrows_to_them_with_their_true_places(db):
    players = [make_player(strength=strength) for strength in (1700, 1600, 1600, 1400)]
    Rating.objects.update(provisional=False)
    following.follow(players[3], players[2])
    rows = client_of(players[3]).get("/leaderboard/?followed").context["rows"]
    assert [(row.place, row.player.name) for row in rows] == [(3, players[2].username), (4, players[3].username)]


def test_they_are_in_the_download_and_go_with_either_account(ana, beto, cleo):
    following.follow(ana, beto)
    following.follow(cleo, ana)
    assert export(ana)["following"] == ["Beto"]
    erase(ana)
    assert not Follow.objects.exists()


def test_the_audit_finds_one_across_a_block(ana, beto):
    following.follow(ana, beto)
    Block.objects.create(blocker=beto, blocked=ana)
    assert "in spite of a block" in " ".join(audit.findings(lambda *progress: None))
