"""Records, reviews and lists by date, and what every route shares."""

import json
from datetime import UTC, datetime

import pytest
from django.core.management import call_command

from duels.models import Duel, Result
from duels.rules.record import read_record
from tests.support import coach, daily, local
from tests.support.duels import LOSING, PLAIN, WINNING, finished, moves, quick_win, table
from tests.support.players import client_of, strength_of
from tests.support.programs import duel_with

pytestmark = [pytest.mark.django_db, pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")]


def record_of(duel):
    return client_of(None).get(f"/duels/{duel.pk}/record.json").json()


def strengths(duel):
    return [seat["strength"] for seat in record_of(duel)["seats"]]


@pytest.mark.scaled
def test_a_record_has_the_strengths_from_just_before_its_result_for_ever(ana, beto):
    first_casual, first_rated = quick_win(ana, beto, rated=False), finished(ana, beto)
    after_one = [strength_of(ana), strength_of(beto)]
    casual, rated = quick_win(ana, beto, rated=False), finished(ana, beto)
    assert after_one[0] > 1500 > after_one[1] > strength_of(beto)
    assert list(map(strengths, [first_casual, first_rated, casual, rated])) == [[1500, 1500]] * 2 + [after_one] * 2


def test_a_record_names_its_kind_its_clock_and_its_bots(clock, client, ana, beto, robi):
    duels = [
        finished(ana, beto, clock=300),
        moves(moves(duel_with(robi, beto), robi, *PLAIN), beto, *PLAIN),
        coach.against_a_bot(beto, PLAIN),
        coach.practice(beto, *PLAIN),
        daily.card(ana, *PLAIN),
        local.played_out(client),
    ]
    clock.run(days=2)
    records = list(map(record_of, duels))
    assert [(each["kind"], each["clock"], [seat["bot"] for seat in each["seats"]]) for each in records] == [
        ("table", 300, [False, False]),
        ("challenge", 900, [True, False]),
        ("bot", 259200, [False, True]),
        ("practice", 259200, [False, True]),
        ("daily", 259200, [False, True]),
        ("one_device", None, [False, False]),
    ]
    assert [strengths(duels[1])[0], strengths(duels[2])[1], *strengths(duels[-1])] == [None] * 4
    assert all(read_record(json.dumps(each).encode()) for each in records)  # This replays the stored totals.


def test_the_review_is_what_the_command_makes_of_the_record(client, ana, beto, tmp_path, capsys):
    duel = finished(ana, beto)
    (path := tmp_path / "record.json").write_text(json.dumps(record_of(duel)))
    call_command("review", path, "--json")
    review = client.get(f"/api/duels/{duel.pk}/review/", headers={"Accept-Language": "es"}).json()
    assert [seat.pop("bot") for seat in review["seats"]] == [False, False]
    assert review == json.loads(capsys.readouterr().out)
    assert ([seat["total"] for seat in review["seats"]], review["win_chances"][-1]) == ([328, 300], 1)
    assert any("why" in decision for decision in review["seats"][1]["decisions"])


def test_an_unfinished_or_damaged_duel_has_no_review(client, ana, beto):
    unfinished, damaged = moves(moves(table(ana, beto), ana, *WINNING), beto, *LOSING[:-1]), finished(ana, beto)
    Duel.objects.filter(pk=damaged.pk).update(host_moves="rol")
    for duel in (unfinished, damaged):
        answer = client.get(f"/api/duels/{duel.pk}/review/")
        assert (answer.status_code, "has no review" in answer.json()["error"]) == (404, True)


@pytest.mark.scaled
def test_duels_by_date_include_both_whole_days_in_utc(client, ana, beto):
    ends = [(1, 23, 59, 59, 999999), (2, 0, 0), (3, 23, 59, 59, 999999), (4, 0, 0)]
    ids = [quick_win(ana, beto, rated=False).pk for _ in ends]
    for duel_id, end in zip(ids, ends, strict=True):
        Result.objects.filter(duel=duel_id).update(ended_at=datetime(2026, 3, *end, tzinfo=UTC))

    def listed(**options):
        return [
            ids.index(json.loads(line)["id"])
            for line in b"".join(client.get("/api/players/ana/duels/", options)).splitlines()
        ]

    assert listed(since="2026-03-02", until="2026-03-03") == [2, 1]
    assert (listed(since="2026-03-04"), listed(until="2026-03-01")) == ([3], [0])
    assert listed(since="2026-03-02", before=ids[3], max=1) == [2]
    assert listed(since="0001-01-01", until="9999-12-31", before="", max="") == [3, 2, 1, 0]


MAX_AND_BEFORE = "'max' is a number from 1 to 1000, and 'before' is the id of a duel."
DATES = "'since' and 'until' are dates, written as YYYY-MM-DD."


@pytest.mark.parametrize(
    ("path", "status", "error"),
    [
        *(
            (f"players/ana/duels/?{each}", 400, MAX_AND_BEFORE)
            for each in ["max=0", "max=1001", "max=x", "before=a%00", "before=a%0A"]
        ),
        ("players/ana/duels/?before=abc", 400, "'before' is not one of this player's finished duels."),
        *(
            (f"players/ana/duels/?since={each}", 400, DATES)
            for each in ["yesterday", "2026-02-30", "20260301", "86400", "2026-03-01T00:00"]
        ),
        ("players/ana/duels/?since=2026-03-02&until=2026-03-01", 400, "'since' is after 'until'."),
        (
            "players/ana/duels/?from=2026-03-01",
            400,
            "'from' is not an option here. The options are: max, before, since, until.",
        ),
        ("players/ana/duels/?max=1&max=2", 400, "'max' is given more than once."),
        *(
            (f"{each}?page={page}", 400, "'page' is a number from 1 to 100000.")
            for each in ["leaderboard/", "daily/2020-01-01/"]
            for page in ["0", "two"]
        ),
        ("players/nobody/", 404, "No player has that name."),
        ("daily/2999-01-01/", 404, "That is not a date that has begun, written as YYYY-MM-DD."),
        (f"tournaments/{'9' * 30}/", 404, "No tournament has that id."),
        *(
            (each, 404, "The API has no such address. /api/docs/ lists them all.")
            for each in ["", "nothing/", "tournaments/x/"]
        ),
    ],
)
def test_a_value_that_is_not_understood_is_refused(client, ana, path, status, error):
    answer = client.get(f"/api/{path}")
    assert (answer.status_code, answer.json(), answer["Access-Control-Allow-Origin"]) == (status, {"error": error}, "*")


def test_methods_slashes_and_browsers_from_other_sites(client, ana):
    refused = client.post("/api/players/ana/"), client.get("/api/challenges/")
    assert [(each.status_code, each["Allow"], each.json()["error"]) for each in refused] == [
        (405, "GET, HEAD", "The API is read-only."),
        (405, "POST", "This address takes only POST."),
    ]
    assert (client.head("/api/players/ana/").status_code, client.get("/api/players/ana").url) == (
        200,
        "/api/players/ana/",
    )
    assert client.post("/api/challenges").json() == {"error": "The address must end with a slash."}
    asking = client.options("/api/challenges/", headers={"Access-Control-Request-Method": "POST"})
    assert (asking.status_code, "Authorization" in asking["Access-Control-Allow-Headers"]) == (204, True)
