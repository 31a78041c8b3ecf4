import json

import pytest

from duels.models import Rating
from duels.rules.record import read_record
from tests.support import web
from tests.support.duels import finished, moves, quick_win, table
from tests.support.players import make_player

pytestmark = pytest.mark.scaled


@pytest.fixture(scope="module")
def api(site):
    with web.Client(base_url=f"{site.url}/api") as client:
        yield client


def test_a_player_and_the_leaderboard(api):
    winner = make_player("Íñigo")
    finished(winner, make_player())
    Rating.objects.filter(player=winner).update(provisional=False)
    about = api.get("/players/inigo/").json()
    assert about | {"joined": ""} == {
        **{"name": "Íñigo", "bot": False, "strength": 1579, "provisional": False, "place": 1, "joined": ""},
        **{"duels": 1, "wins": 1, "draws": 0, "losses": 0},
        **{"average": 328, "best": 328, "bonus_rate": 1, "yatzy_rate": 1},
    }
    top = {"place": 1, "name": "Íñigo", "strength": 1579, "rated_duels": 1}
    assert api.get("/leaderboard/").json() == {"players": [top], "next_page": None}


def test_finished_duels_stream_as_records_newest_first(api):
    player, other = make_player(), make_player()
    ids = [quick_win(player, other, rated=False).pk for _ in range(53)][::-1]
    moves(table(player, other), player, "roll")
    lines = api.get(f"/players/{player}/duels/").text.splitlines()
    assert [json.loads(line)["id"] for line in lines] == ids
    assert read_record(lines[0].encode()).seats[0].player == player.username
    later = api.get(f"/players/{player}/duels/", params={"before": ids[0], "max": 2}).text.splitlines()
    assert [json.loads(line)["id"] for line in later] == ids[1:3]


def test_errors_are_json(api):
    player = make_player()
    answers = [api.get("/players/nobody/"), api.get(f"/players/{player}/duels/?max=0"), api.post("/leaderboard/")]
    assert [(answer.status_code, list(answer.json())) for answer in answers] == [
        (404, ["error"]),
        (400, ["error"]),
        (405, ["error"]),
    ]


def test_past_the_limit_the_answer_says_when_to_return(api):
    player = make_player()
    # More than two windows' worth, in case a new one begins on the way.
    refusals = [answer for _ in range(42) if (answer := api.get(f"/players/{player}/duels/")).status_code == 429]
    assert 0 < int(refusals[0].headers["Retry-After"]) <= 60
