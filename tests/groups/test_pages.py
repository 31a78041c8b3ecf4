"""The group's page, its spreadsheet, its champions and its tournaments."""

import re
from html import unescape
from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import translation

from duels.models.terms import Terms
from lobby.groups.presenters import short_labels
from lobby.groups.services import announcing, managing, membership, tournaments
from lobby.moderation import measures
from lobby.services.departures import block
from lobby.tournaments.models import Tournament
from lobby.tournaments.services import entries
from tests.support import daily
from tests.support.duels import LOSING, WINNING, refused
from tests.support.groups import champions_on, founded, page_of, played, table_on, with_history
from tests.support.pages import words
from tests.support.players import client_of, make_player


def section(page, name):
    return re.search(rf'<section id="{name}".*?</section>', page.text, re.DOTALL)[0]


def news_of(player):
    return [str(each) for each in player.notices.filter(details__has_key="group").order_by("pk")]


@pytest.mark.parametrize("path", ["", "standings.csv", "members/", "members/{}/", "tournaments/new/", "report/"])
def test_only_members_see_it(group, ana, beto, mod, path):
    path = group.get_absolute_url() + path.format(ana.pk)
    membership.leave(group.pk, beto)
    assert client_of(ana).get(path).status_code == 200
    for outsider in (beto, mod):
        page = client_of(outsider).get(path)
        assert (page.status_code, group.name in page.text) == (404, False)


def test_points_are_a_plain_number_in_spanish_too(group, ana, beto):
    played(ana, beto), played(ana, beto, (0, 0))
    page = client_of(ana).get(group.get_absolute_url(), headers={"Accept-Language": "es"})
    assert 'data-member="Ana" data-points="1.5"' in page.text
    assert "Marzo de 2027" in page.text


@pytest.mark.parametrize("month", ["", "2027-13", "2027-04", "2027-02", "0001-01", "9999-12", "a%00b"])
def test_a_month_that_the_group_does_not_have_gives_way_to_this_one(group, ana, beto, month):
    played(ana, beto)
    assert table_on(page_of(group, ana, f"?month={month}"))[0] == ("Ana", 1)


def test_a_name_stays_text(ana, beto):
    group = founded(ana, beto, name='<b>"100%s"</b>')
    played(ana, beto)
    managing.make_admin(group.pk, ana, beto.pk)
    pages = [page_of(group, ana), page_of(group, ana, "members/"), client_of(None).get(group.invitation_path)]
    for page in [*pages, client_of(beto).get("/inbox/")]:
        assert "&lt;b&gt;&quot;100%s" in page.text
        assert "<b>" not in page.text


def test_the_table_can_be_shared_as_text_which_lets_nobody_join(group, ana, beto, cleo):
    played(ana, beto), played(cleo, ana, (0, 0))
    text = unescape(re.search(r'id="table-as-text" hidden>(.*?)</pre>', page_of(group, ana).text, re.DOTALL)[1])
    assert text.splitlines() == [
        *("🎲 Los García · March 2027", ""),
        *("1. Ana: 1½ (+18) 🏆", "2. Cleo: ½ (+0)", "3. Beto: 0 (-18)", ""),
        f"http://testserver/groups/{group.pk}/",
    ]


def test_there_is_no_challenge_for_oneself_across_a_block_or_for_a_leaver(group, ana, beto, cleo):
    membership.join(group.code, make_player("Dora"))
    played(cleo, ana)
    membership.leave(group.pk, cleo)
    block(beto, ana)
    rows = re.findall(r'<tr data-member="(\w+)"(.*?)</tr>', page_of(group, ana).text, re.DOTALL)
    assert {name: "Challenge" in row for name, row in rows} == {
        "Ana": False,
        "Beto": False,
        "Cleo": False,
        "Dora": True,
    }


def test_a_large_groups_grid_has_ten_with_the_viewer_and_each_row_has_a_page_with_all(group, ana, beto):
    others = [make_player(f"Zoe{number}") for number in range(10, 20)]
    for player in others:
        membership.join(group.code, player)
    played(others[-2], ana)
    rows = re.findall(r'data-grid-row="(\w+)"', page_of(group, others[-1]).text)
    assert (len(rows), rows[:3]) == (10, ["Zoe19", "Zoe18", "Ana"])
    page = page_of(group, beto, f"members/{ana.pk}/")
    assert page.text.count("data-opponent") == 12
    assert "Zoe18 0\N{EN DASH}1" in words(page)


def test_the_daily_duel_shows_only_members_ranked_totals(group, ana, beto, cleo):
    cards = [daily.card(beto, *LOSING), daily.card(cleo, *WINNING[:-1]), daily.card(make_player(), *WINNING)]
    today = section(page_of(group, ana), "today")
    assert re.findall(r'data-daily="(\w+)".*?<strong>(\d+)', today, re.DOTALL) == [("Beto", "300")]
    assert not any(card.pk in today or card.seed in today for card in cards)


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", ["Place,Name,Points,Margin,Wins,Draws,Losses", "1,'1e5,1.5,18,1,1,0", "2,Ana,0.5,-18,0,1,1"]),
        (
            "es",
            [
                "Puesto;Nombre;Puntos;Diferencia;Victorias;Empates;Derrotas",
                "1;'1e5;1,5;18;1;1;0",
                "2;Ana;0,5;-18;0;1;1",
            ],
        ),
    ],
)
def test_a_months_spreadsheet_suits_the_reader_and_marks_names_as_text(group, clock, ana, language, expected):
    membership.join(group.code, number := make_player("1e5"))
    played(number, ana), played(number, ana, (0, 0))
    clock.run(days=30)
    answer = page_of(group, ana, f"standings.csv?month=2027-03&language={language}")
    assert answer.content.decode("utf-8-sig").splitlines() == expected
    assert answer["Content-Disposition"] == 'attachment; filename="los-garcia-2027-03.csv"'


def announce():
    while announcing.announce_champions():
        pass


def test_members_are_told_the_champion_once_when_the_month_ends_in_their_zone(group, clock, ana, beto, mod):
    duel = played(beto, ana)
    played(ana, beto, (0, 0))
    clock.run(days=21, hours=9, minutes=59)
    announce()
    assert (news_of(ana), champions_on(page_of(group, ana))) == ([], {})
    clock.run(minutes=2)
    announce()
    measures.annul(mod, "Fixed", duel)
    clock.run(days=70)
    announce()
    assert news_of(ana) == ["Beto is the champion of March 2027 in “Los García”."]
    with translation.override("es"):
        assert news_of(beto) == ["¡Te llevas el título de marzo de 2027 en «Los García»!"]


def test_a_shared_title_is_told_as_such(group, clock, ana, beto, cleo):
    played(ana, beto, (0, 0))
    clock.run(days=30)
    announce()
    assert news_of(beto) == ["You share the title of March 2027 in “Los García”!"]
    assert news_of(cleo) == ["Ana shares the title of March 2027 in “Los García”."]


def test_a_month_in_which_only_a_banned_player_scored_has_no_champion(group, clock, ana, beto, mod):
    played(beto, ana)
    measures.shut_out(mod, "Cheating", beto)
    clock.run(days=30)
    announce()
    assert (news_of(ana), champions_on(page_of(group, ana))) == ([], {})


@pytest.mark.scaled
def test_ten_times_the_history_costs_the_same_queries_and_older_champions_are_a_page_away(group, ana, beto, cleo):
    client, costs = client_of(ana), []
    for count, days in [(20, 50), (200, 500)]:
        with_history(group, [ana, beto, cleo], count, days, Random(count))
        with CaptureQueriesContext(connection) as queries:
            page = client.get(group.get_absolute_url())
        costs.append(len(queries))
        assert not any("groupresult" in query["sql"] or "duels_duel" in query["sql"] for query in queries)
    assert costs[0] == costs[1]
    assert (len(champions_on(page)), len(champions_on(page_of(group, ana, "?page=2")))) == (12, 5)


@pytest.fixture
def cup(group, beto):
    return tournaments.organise(group.pk, beto, "Copa", 3, Terms())


def test_a_member_organises_a_tournament_and_the_others_are_invited(group, ana, beto, cleo):
    block(cleo, beto)
    client_of(beto).post(f"/groups/{group.pk}/tournaments/new/", {"name": "Copa", "rounds": 3})
    assert news_of(ana) == ["Beto invites you to a tournament for the members of “Los García”."]
    assert news_of(beto) == news_of(cleo) == []
    entries.join(Tournament.objects.get().pk, cleo)
    assert "Copa" in section(page_of(group, cleo), "tournaments")


def test_only_present_members_can_join_it(group, cup, cleo):
    dora = make_player()
    membership.leave(group.pk, cleo)
    for outsider in (dora, cleo):
        with refused("members_only"):
            entries.join(cup.pk, outsider)
    membership.join(group.code, dora)
    entries.join(cup.pk, dora)


def test_anyone_can_watch_it_but_only_members_get_the_button(group, cup, ana):
    pages = [client_of(viewer).get(cup.get_absolute_url()) for viewer in (ana, make_player(), None)]
    assert [(page.status_code, 'id="join"' in page.text) for page in pages] == [(200, True), (200, False), (200, False)]
    assert group.name not in pages[-1].text


def test_its_qr_code_does_not_send_a_stranger_to_sign_up_for_nothing(cup, client):
    assert client.get(f"{cup.get_absolute_url()}join/").url == cup.get_absolute_url()


def test_it_stays_closed_to_strangers_after_its_group_is_deleted(group, cup, ana, beto, cleo):
    for player in (ana, beto, cleo):
        membership.leave(group.pk, player)
    with refused("members_only"):
        entries.join(cup.pk, make_player())


@pytest.mark.parametrize(
    ("names", "labels"),
    [
        (["Tía_Ana", "Tía_Eva", "Papá"], ["Ana", "Eva", "Pap"]),
        (["María_de_los_Ángeles", "Maribel"], ["Áng", "Mar"]),
        (["Marta", "Mario", "___"], ["Mta", "Mio", "___"]),
    ],
)
def test_the_grids_columns_tell_names_apart_that_begin_alike(names, labels):
    assert short_labels(names) == labels


def test_a_groups_tournament_names_the_group_only_to_its_members(group, ana):
    path = tournaments.organise(group.pk, ana, "Copa", 1, Terms()).get_absolute_url()
    own, strangers = (client_of(each).get(path).text for each in (ana, make_player()))
    assert (f'href="{group.get_absolute_url()}"' in own, group.name in own, group.name in strangers) == (
        True,
        True,
        False,
    )


def test_a_groups_tournament_is_listed_for_all_but_takes_no_room_in_the_lobby(group, ana, client):
    tournaments.organise(group.pk, ana, "Copa", 1, Terms())
    assert ("Members only" in client.get("/tournaments/").text, "Copa" in client.get("/").text) == (True, False)
