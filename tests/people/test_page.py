"""The page "My people": its list, and its search."""

import re
from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import Follow, User
from accounts.players import following
from accounts.players.data import erase
from config.live.presence import Presence
from config.web import limits
from duels.models import Rating
from duels.services.bots import BOTS
from lobby.groups.models import Membership
from lobby.moderation import measures
from lobby.people import presenters, selectors, views
from lobby.services import bots, departures
from tests.support.duels import moves, quick_win, table
from tests.support.groups import founded
from tests.support.pages import words
from tests.support.players import client_of, make_player

pytestmark = pytest.mark.scaled


@pytest.fixture(autouse=True)
def presence(monkeypatch):
    own = Presence()
    for module in (selectors, presenters):
        monkeypatch.setattr(module, "presence", own)
    return own


def page_of(player, **query):
    return client_of(player).get("/people/", query)


def listed(player, **query):
    return [row.player.name for row in page_of(player, **query).context["rows"]]


def lines(page):
    """The words of each row, after its counter."""
    rows = re.findall(r'<div class="person">(.*?)</li>', page.text.replace("\N{EN DASH}", "-"), re.DOTALL)
    return [" ".join(re.sub(r"<[^>]+>", " ", row).split()) for row in rows]


def test_one_list_has_the_online_then_the_followed_then_opponents_then_fellow_members(ana, presence):
    member, opponent, followed, online, stranger = map(make_player, ["Abel", "Berta", "Carla", "Dani", "Eva"])
    founded(ana, member, online, followed)
    quick_win(ana, opponent), quick_win(followed, ana)
    following.follow(ana, followed)
    following.follow(stranger, ana)
    presence.arrive(online.pk), presence.arrive(stranger.pk)
    assert listed(ana) == ["Dani", "Carla", "Berta", "Abel"]


def test_each_row_has_our_score_and_a_way_to_challenge(ana, beto, cleo, presence):
    dani, eva = make_player("Dani"), make_player("Eva")
    for winner, loser in [(ana, beto), (ana, beto), (beto, ana), (cleo, ana), (ana, dani), (dani, ana), (beto, cleo)]:
        quick_win(winner, loser)
    moves(moves(table(ana, cleo), ana, "roll", "close"), cleo, "roll", "close")
    following.follow(ana, eva)
    presence.arrive(beto.pk)
    assert lines(page_of(ana)) == [
        "Beto Online You lead 2-1 Challenge",
        "Eva ★ No duels yet Challenge",
        "Cleo You trail 0-1 (1 draw) Challenge",
        "Dani Level at 1-1 Challenge",
    ]


def test_the_opponent_of_an_unfinished_duel_is_listed_but_no_bot(ana, beto):
    table(beto, ana), table(ana)
    moves(bots.start(ana, BOTS["pip"]), ana, "roll", "close"), bots.start(ana, BOTS["ada"])
    assert listed(ana) == ["Beto"]


def test_duels_against_bots_push_no_opponent_off_the_list_but_later_opponents_do(monkeypatch, ana, beto, cleo):
    monkeypatch.setattr(selectors, "RECENT_DUELS", 1)
    quick_win(ana, beto), quick_win(ana, cleo)
    moves(bots.start(ana, BOTS["pip"]), ana, "roll", "close")
    assert listed(ana) == ["Cleo"]


def test_an_opponent_leaves_the_list_after_a_year(clock, ana, beto):
    quick_win(ana, beto)
    clock.go_down_for(days=364)
    assert listed(ana) == ["Beto"]
    clock.go_down_for(days=2)
    assert listed(ana) == []


def test_blocked_banned_and_deleted_players_are_left_out(mod, ana, beto):
    blocked, blocker, banned, deleted = others = [make_player() for _ in range(4)]
    for other in (*others, beto):
        quick_win(ana, other)
    departures.block(ana, blocked), departures.block(blocker, ana)
    measures.shut_out(mod, "Cheating", banned)
    erase(deleted)
    assert listed(ana) == ["Beto"]


def test_a_search_finds_a_blocked_player_but_offers_no_challenge(ana, beto):
    departures.block(ana, beto)
    assert lines(page_of(ana, q="eto")) == ["Beto No duels yet Not available"]


def test_a_search_puts_my_people_before_strangers_and_leaves_out_me_and_the_bots(db):
    me, _, relative = map(make_player, ["Lola", "Olaf", "Paola"])
    BOTS["lola"].player()
    founded(me, relative)
    assert listed(me, q="OLÁ") == ["Paola", "Olaf"]


def test_a_search_says_when_more_names_match_than_it_shows(monkeypatch, ana, beto, cleo):
    monkeypatch.setattr(views, "MOST_FOUND", 1)
    assert ["More names match" in page_of(ana, q=typed).text for typed in ("e", "et")] == [True, False]


def test_a_search_that_finds_nobody_repeats_the_text_as_text(ana):
    assert "contains “&lt;b&gt;”" in page_of(ana, q="<b>").text


def test_too_many_searches_are_refused_but_the_list_still_opens(clock, monkeypatch, ana, beto):
    monkeypatch.setattr(limits, "SEARCHES", replace(limits.SEARCHES, times=1))
    following.follow(ana, beto)
    assert ["too many searches" in page_of(ana, q="be").text for _ in range(2)] == [False, True]
    assert listed(ana) == ["Beto"]


def test_an_empty_list_says_what_to_do_next(ana):
    assert "Search for somebody you know, or play a first duel. New game" in words(page_of(ana))


def test_a_page_beyond_the_end_leads_back(ana):
    assert "Go to its start" in words(page_of(ana, page=9))


def test_it_links_to_my_groups_only(ana, beto):
    mine, theirs = founded(ana), founded(beto)
    assert [f'href="{group.get_absolute_url()}"' in page_of(ana).text for group in (mine, theirs)] == [True, False]


@pytest.mark.thorough
@pytest.mark.parametrize("query", [{}, {"q": "e"}], ids=["list", "search"])
def test_the_most_follows_and_groups_cost_no_further_query(ana, beto, query):
    def count_queries():
        with CaptureQueriesContext(connection) as queries:
            client.get("/people/", query)
        return len(queries)

    client = client_of(ana)
    founded(ana, beto)
    count_queries()  # The first request also stores the browser's language.
    with_one = count_queries()
    crowd = User.objects.bulk_create(User(username=f"e{each}", name_key=f"e{each}") for each in range(300 + 19 * 127))
    Rating.objects.bulk_create(Rating(player=each) for each in crowd)
    Follow.objects.bulk_create(Follow(follower=ana, followed=each) for each in crowd[:300])
    for start in range(300, len(crowd), 127):
        group = founded(crowd[start], ana)
        Membership.objects.bulk_create(Membership(group=group, player=each) for each in crowd[start + 1 : start + 127])
    assert count_queries() == with_one


def test_the_pages_have_everybody_once(monkeypatch, ana):
    monkeypatch.setattr(views, "PAGE_SIZE", 2)
    founded(ana, *map(make_player, ["Eva", "Dani", "Cleo", "Beto", "Abel"]))
    assert [listed(ana, page=number) for number in (1, 2, 3)] == [["Abel", "Beto"], ["Cleo", "Dani"], ["Eva"]]
