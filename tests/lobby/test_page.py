"""What the lobby shows, and what can be reached from it."""

import re
from html import unescape

import pytest

from duels.models import Duel
from duels.models.terms import Clock
from duels.services.bots import BOTS
from lobby.services import bots
from lobby.services.departures import block
from tests.support import groups, tournaments
from tests.support.challenges import challenge
from tests.support.duels import PLAIN, finished, moves, quick_win, table
from tests.support.pages import words
from tests.support.players import client_of, make_moderator, make_player, with_address


def part(player, element_id):
    page = client_of(player).get("/").text
    return page.split(f'id="{element_id}"')[1].split("</section>")[0]


def links_on(client, path):
    return {unescape(each) for each in re.findall(r'<a [^>]*href="(/[^"#?]*)', client.get(path, follow=True).text)}


def test_every_page_is_within_two_taps(beto):
    me = with_address(make_moderator("Yo"))
    group, duel, client = groups.founded(me, beto), finished(me, beto), client_of(me)
    one_tap = links_on(client, "/")
    two_taps = one_tap.union(*(links_on(client, each) for each in one_tap))
    assert {"/players/Yo/duels/", "/tournaments/", "/watch/"} <= one_tap
    pages = """/people/ /groups/ /groups/new/ /tournaments/new/ /daily/ /training/ /local/ /rules/ /fairness/ /inbox/
        /leaderboard/ /leaderboard/wins/ /leaderboard/accuracy/ /tables/all/ /players/Yo/ /account/ /account/data/
        /account/delete/ /accounts/email/ /accounts/password/change/ /accounts/2fa/ /admin/"""
    assert {*pages.split(), group.get_absolute_url(), duel.get_absolute_url()} - two_taps == set()


def test_a_newcomer_on_an_empty_site_sees_one_section_and_no_warning(ana):
    page = client_of(ana).get("/")
    shown = re.findall(r'<section id="([\w-]+)"(?![^>]* hidden)', page.text)
    assert (shown, "starting strength" in words(page)) == (["bots", "daily"], False)


def test_tables_that_i_cannot_join_stand_apart_from_those_that_i_can(ana, beto, cleo):
    own, shut, free = table(ana), table(beto, max_strength=1), table(cleo)
    listed = [re.findall(r'data-table="(\w+)"', part(ana, each)) for each in ("tables", "other-tables")]
    assert listed == [[free.pk], [own.pk, shut.pk]]


def test_the_card_whose_clock_runs_out_first_is_shown_and_the_rest_are_counted(ana, beto, cleo):
    slow = moves(table(ana, beto, clock=Clock.LONG), ana, "roll")
    done = moves(table(ana, beto), ana, *PLAIN)
    moves(bots.start(ana, BOTS["pip"]), ana, "roll")
    quick = moves(table(ana, cleo, clock=Clock.FAST), ana, "roll")
    challenge(beto, ana), challenge(cleo, ana), challenge(ana)
    shown, folded = part(ana, "waiting-for-me").split("<details")
    assert (shown.count('data-action="accept"'), re.findall(r'id="mine-(\w+)', shown)) == (1, [quick.pk])
    assert re.findall(r'id="mine-(\w+)', folded)[::2] == [slow.pk, done.pk]
    assert re.findall(r">(\d+ [a-z ]+)<", folded.split("</summary>")[0]) == [
        "1 more challenge",
        "3 more duels",
        "1 challenge sent",
    ]


def test_a_short_clock_comes_before_a_tournaments_long_one_and_an_idle_table(ana, beto, cleo):
    (in_a_tournament,) = tournaments.duels_in_play(tournaments.started([ana, beto], clock=Clock.LONG))
    idle, quick = table(ana), moves(table(ana, cleo, clock=Clock.FAST), ana, "roll")
    assert re.findall(r'id="mine-(\w+)', part(ana, "waiting-for-me")) == [quick.pk, in_a_tournament.pk, idle.pk]


def test_my_people_are_offered_except_across_a_block(ana, beto, cleo):
    quick_win(ana, beto), quick_win(ana, cleo), make_player()
    block(cleo, ana)
    assert re.findall(r"/players/(\w+)/challenge/", part(ana, "my-people")) == ["Beto"]


def test_the_front_pages_button_starts_a_duel_with_the_dice_rolled(db):
    client = client_of(None)
    action = re.search(r'id="first-roll"[^>]*formaction="(.*?)"', client.get("/").text)[1]
    answer = client.post(action, {"roll": "now"})
    duel = Duel.objects.get()
    assert (answer.url, duel.host_moves, duel.guest.username) == (duel.get_absolute_url(), "roll", "Bot Pip")
    assert client.post(action, {"roll": "now"}).url == answer.url  # after a double click, or Back
    assert Duel.objects.get().host_moves == "roll"


def test_with_a_sign_up_code_the_front_page_offers_no_roll(db, settings):
    settings.SIGNUP_CODE = "secret"
    assert 'id="first-roll"' not in client_of(None).get("/").text


@pytest.mark.parametrize(("path", "place"), [("/", "/"), ("/groups/new/", "/groups/"), ("/leaderboard/", "/more/")])
def test_the_navigation_marks_the_place_of_the_page(ana, path, place):
    assert re.findall(r'<a href="(\S+)" aria-current="true">\s*<svg', client_of(ana).get(path).text) == [place]
