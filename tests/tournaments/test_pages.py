"""Pages, the link, the spreadsheet and the API."""

import csv
import io
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.players import data
from config.web import addresses
from duels.reviews.cards import review_backlog
from duels.services import play
from lobby.tournaments.services import entries
from tests.support.duels import PLAIN, moves
from tests.support.players import PASSWORD, client_of, make_player
from tests.support.tournaments import NOT_SCORING, advanced, duels_in_play, opened, play_out, play_round, start, started


def words(page):
    return " ".join(re.sub(r"<[^>]*>", " ", page.text).split())


def test_a_stranger_opens_the_link_signs_up_and_is_in(db, client):
    tournament = opened(0, name="Tuesday <b>")
    form = client.get(f"/tournaments/{tournament.pk}/join/", follow=True)
    assert "Once you are in, you join “Tuesday &lt;b&gt;”." in form.text
    fields = {"username": "Nueva", "password1": PASSWORD, "next": tournament.get_absolute_url()}
    assert "You are in." in client.post("/accounts/signup/", fields, follow=True).text
    assert [str(each.player) for each in tournament.entrants.all()] == ["Nueva"]


def test_the_link_alone_joins_nobody_and_asks_no_stranger_to_sign_up_in_vain(ana, client):
    tournament, closed = opened(0), started(2)
    assert client_of(ana).get(f"/tournaments/{tournament.pk}/join/").url == tournament.get_absolute_url()
    assert not tournament.entrants.exists()
    assert "too late to join" in client.get(f"/tournaments/{closed.pk}/join/", follow=True).text
    assert client.post(f"/tournaments/{closed.pk}/join/").url.startswith("/accounts/login/")  # "I am back"


def test_the_link_is_the_page_that_a_chat_unfolds_and_the_code_joins(db, client):
    path = opened(0).get_absolute_url()
    page = client.get(path, headers={"Host": "192.168.1.20:8000"}).text
    assert f'value="http://192.168.1.20:8000{path}?language=en"' in page
    assert 'property="og:title" content="Club night"' in page
    assert addresses.Link(f"http://192.168.1.20:8000{path}join/").qr_code in page


def test_the_page_says_how_far_each_duel_has_got_and_who_holds_up_the_round(ana, beto, client):
    tournament = started([ana, beto], blind=True)
    moves(duels_in_play(tournament)[0], ana, *PLAIN[:9])
    assert "Waiting for: Beto (has not rolled), Ana (5/13)" in words(client.get(tournament.get_absolute_url()))


def test_every_page_opens_at_every_stage_and_its_name_stays_text(ana, beto):
    tournament = opened([ana, beto, make_player()], organiser=ana, name='<i>"Cup"</i> 100%(x)s')
    own = tournament.get_absolute_url()
    for step in (lambda each: each, start, play_round, start, play_out):
        step(tournament)
        paths = ["/", "/tournaments/", "/tournaments/?finished", own, f"{own}projector/", "/players/Ana/", "/inbox/"]
        for player in (ana, beto, None):
            pages = [client_of(player).get(path, follow=True) for path in paths]
            assert {page.status_code for page in pages} == {200}
            assert not any('<i>"Cup' in page.text for page in pages)
    assert "of 3" in words(client_of(None).get("/players/Ana/"))
    assert [client_of(None).get(f"{own}rounds/{n}/").status_code for n in range(5)] == [404, 200, 200, 302, 404]


def test_a_duel_that_nobody_rolled_in_has_its_pages_and_says_who_forfeited(ana, beto):
    tournament = started([ana, beto])
    duel = play.leave(duels_in_play(tournament)[0], ana.pk)
    advanced(tournament)
    client = client_of(beto)
    assert "Decided by forfeit" in client.get(duel.get_absolute_url()).text
    assert "the point is yours" in client.get(f"/duels/{duel.pk}/round/").text
    assert "Ana forfeited, so the point goes to Beto" in words(client_of(None).get(f"/duels/{duel.pk}/round/"))
    for path in (f"/duels/{duel.pk}/replay/", f"/duels/{duel.pk}/preview.png", f"/fairness/?duel={duel.pk}", "/"):
        assert client.get(path, follow=True).status_code == 200


def test_an_old_result_leads_to_the_next_table_or_tells_of_a_bye(db):
    tournament = started(3)
    (old,) = duels_in_play(tournament)
    (new,) = duels_in_play(start(play_round(tournament)))
    for seat in old.seats:
        news = client_of(seat.player).get(f"/duels/{old.pk}/round/").text
        assert (new.get_absolute_url() if new.seat_of(seat.player_id) else "You have a bye") in news


def test_who_forfeits_stays_at_the_result_and_is_told_if_they_sit_out_the_last_round(db):
    tournament = started(4, rounds=2)
    duel = duels_in_play(tournament)[0]
    client = client_of(duel.host)
    assert client.post(f"/duels/{duel.pk}/leave/").url == duel.get_absolute_url()
    start(play_round(tournament))
    assert "You sit out this round, the last." in client.get(tournament.get_absolute_url()).text
    assert "Already playing? Log in" in client_of(None).get(tournament.get_absolute_url()).text


def test_a_page_takes_as_many_queries_for_a_large_field_as_for_a_small_one(db, client):
    def queries(size):
        tournament = start(play_round(started(size)))
        with CaptureQueriesContext(connection) as captured:
            client.get(tournament.get_absolute_url())
        return len(captured)

    assert queries(4) == queries(12)


@pytest.fixture
def over(db):
    """The first two drew, and the third never played."""
    players = [make_player(name) for name in ("-1-2", "Íñigo", "Pau")]
    tournament = opened(players, name='=SUM(A1) ñ/"')
    entries.pause(tournament.pk, players[2])
    (duel,) = duels_in_play(start(tournament))
    for player in players[:2]:
        moves(duel, player, *NOT_SCORING)
    review_backlog()
    return advanced(tournament)


@pytest.mark.parametrize(
    ("language", "separator", "half", "place"), [("es", ";", "0,5", "Puesto"), ("en", ",", "0.5", "Place")]
)
def test_the_csv_has_its_languages_separators_and_a_name_is_never_a_formula(
    over, client, language, separator, half, place
):
    path = f"/tournaments/{over.pk}/standings.csv"
    answer = client.get(path, headers={"Accept-Language": language})
    assert answer.content.startswith(b"\xef\xbb\xbf")
    assert answer.content == client.get(f"{path}?language={language}").content
    assert answer["Content-Disposition"] == f'attachment; filename="suma1-n-{over.pk}.csv"'
    head, *rows = csv.reader(io.StringIO(answer.content.decode("utf-8-sig")), delimiter=separator)
    assert (head[0], len(head)) == (place, 6)
    assert [row[:5] for row in rows] == [
        *(["1", name, half, "0", half] for name in ("'-1-2", "Íñigo")),
        ["", "Pau", "0", "0", ""],
    ]
    assert re.fullmatch(rf"\d+(\{half[1]}\d+)?", rows[0][5])


@pytest.mark.parametrize("sign", "=+-@")
def test_nor_is_a_name_that_an_operator_gave_an_account(ana, client, sign):
    tournament = opened([make_player(f"{sign}1+1")])
    assert f",'{sign}1+1," in client.get(f"/tournaments/{tournament.pk}/standings.csv").text


def names_in_csv(client, names, **headers):
    tournament = opened([make_player(name) for name in names])
    text = client.get(f"/tournaments/{tournament.pk}/standings.csv?language=en", headers=headers).content
    return [row[1] for row in csv.reader(io.StringIO(text.decode("utf-8-sig")))][1:]


def test_a_name_that_a_spreadsheet_would_convert_is_marked_as_text(db, client):
    names = ["007", "1e5", "3-1", "TRUE", "falso", "1E-5", "Mar-1", "SEPT2", "dic25", "5pm", "2020-01-01"]
    assert names_in_csv(client, names) == [f"'{name}" for name in names]


def test_an_ordinary_name_stays_as_it_is(db, client):
    names = ["Ana2", "3Amigos", "Marta-7", "Julio", "Vero", "R2-D2", "Ñandú_99", "E55", "_x_"]
    assert names_in_csv(client, names) == names


@pytest.mark.parametrize(
    ("header", "row"),
    [
        *((each, "1,Íñigo,0.5,0,0.5,") for each in ("es-MX,es;q=0.9", "es,es-MX;q=0.8", "es-419", "en-GB", "ca-MX")),
        *((each, "1;Íñigo;0,5;0;0,5;") for each in ("es-ES", "es", "es-AR", "de", "de-DE,en;q=0.5", "en-DE")),
        *((each, "1,Íñigo,0.5,0,0.5,") for each in ("en,*", "xx-YY,en", "zh-Hant-TW,en", "a-b-c-d-e,en")),
    ],
)
def test_the_csv_has_the_separators_of_the_browsers_region(over, client, header, row):
    assert row in client.get(f"/tournaments/{over.pk}/standings.csv", headers={"Accept-Language": header}).text


def test_the_page_has_one_link_to_the_csv_and_a_language_in_the_address_overrides_the_browser(over, client):
    assert re.findall(r'standings\.csv[^"]*', client.get(over.get_absolute_url()).text) == ["standings.csv"]
    answer = client.get(f"/tournaments/{over.pk}/standings.csv?language=es", headers={"Accept-Language": "es-MX"})
    assert "1;Íñigo;0,5;" in answer.text


def test_joining_says_that_you_may_meet_anyone(ana, client):
    path = opened(0).get_absolute_url()
    for page in (client_of(ana).get(path), client.get(f"{path}join/", follow=True)):
        assert "You may meet anyone" in page.text


def test_the_api_has_rounds_and_standings_and_no_deleted_name(ana, beto, cleo, client):
    tournament = opened([ana, beto, cleo], rounds=1)
    path = f"/api/tournaments/{tournament.pk}/"
    assert (client.get(path).json()["status"], client.get(path).json()["rounds"]) == ("open", [])
    (duel,) = duels_in_play(start(tournament))
    (idle,) = {ana, beto, cleo} - {duel.host, duel.guest}
    assert client.get(path).json()["status"] == "running"
    play_round(tournament, in_full=True)
    data.erase(duel.guest)
    answer, gone = client.get(path).json(), client.get(f"/duels/{duel.pk}/record.json").json()["seats"][1]["player"]
    assert answer["status"] == "finished"
    assert answer["rounds"] == [
        [{"players": [str(duel.host), gone], "duel": duel.pk}, {"players": [str(idle), None], "duel": None}]
    ]
    assert [[each[key] for key in ("name", "place", "points", "margin")] for each in answer["standings"]] == [
        *([str(duel.host), 1, 1, 28], [gone, 2, 0, -28], [str(idle), None, 1, 0])
    ]
    assert client.get(f"/api/tournaments/{10**30}/").json() == {"error": "No tournament has that id."}
