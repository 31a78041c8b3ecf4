"""A program's moves, through the API."""

import pytest

from duels.models import Result
from duels.selectors.duels import load
from tests.support.duels import EXAMPLE, LOSING, PLAIN, WINNING, moves, table
from tests.support.players import make_player
from tests.support.programs import Api, duel_with, make_program, refusal_of
from tests.support.races import together


@pytest.fixture
def duel(robi, beto):
    return duel_with(robi, beto)


def test_a_whole_card_in_the_records_notation(api, duel, beto):
    moves(duel, beto, *LOSING)
    states = [api.move(duel, move, seen).json() for seen, move in enumerate(WINNING)]
    assert [state["own"]["seen"] for state in states] == list(range(1, len(WINNING) + 1))
    assert {state["status"] for state in states[:-1]} == {"playing"}
    last = states[-1]
    assert (last["status"], last["outcome"], last["seed"]) == ("finished", "win", EXAMPLE["seed"])
    assert (last["own"]["total"], last["other"]["total"], last["own"]["open_boxes"]) == (328, 300, [])
    assert [each["move"] for each in last["own"]["rounds"]] == [move for move in WINNING if "score" in move]
    assert api.get(f"duels/{duel.pk}/").json() == last


def test_the_state_before_and_after_a_roll(api, duel):
    before, after = api.get(f"duels/{duel.pk}/").json()["own"], api.move(duel, "roll", 0).json()["own"]
    keys = ["dice", "rolls_left", "seen", "total", "round", "done"]
    assert ([before[key] for key in keys], before["offers"]) == ([[], 3, 0, 0, 0, False], {})
    assert (len(after["dice"]), after["rolls_left"], len(after["open_boxes"])) == (5, 2, 13)
    assert (after["offers"]["chance"], after["offers"]["sixes"]) == (sum(after["dice"]), 6 * after["dice"].count(6))


def test_a_move_that_is_sent_again_acts_once_even_after_the_end(api, duel, beto):
    moves(duel, beto, *PLAIN)
    for seen, move in enumerate(WINNING):
        first, again = (api.move(duel, move, seen) for _ in range(2))
        assert (again.status_code, again.json()) == (200, first.json())
    assert load(duel.pk).host_moves == ",".join(WINNING)


@pytest.mark.django_db(transaction=True)
def test_the_same_move_from_several_connections_at_once_acts_once():
    program = make_program()
    duel = duel_with(program, make_player())
    answers = together(*[lambda: Api(program).move(duel, "roll", 0)] * 4)
    assert ([answer.status_code for answer in answers], load(duel.pk).host_moves) == ([200] * 4, "roll")


@pytest.mark.parametrize(
    ("body", "status", "code", "words"),
    [
        ({"move": "score chance", "seen": 0}, 409, "stale", "'seen' is 0, but `own.seen` is now 1"),
        ({"move": "roll", "seen": 10**30}, 409, "stale", "is now 1"),
        ({"move": "score chance joker 1 2", "seen": 1}, 409, "joker_too_early", "only after the third roll"),
        ({"move": "score everything", "seen": 1}, 400, "malformed_move", "'everything' is not a box"),
        ({"move": "roll 7", "seen": 1}, 400, "malformed_move", "'7' is not a face"),
        ({"move": "roll"}, 400, "bad_request", "'seen' is missing"),
        ({"move": "roll", "seen": "1"}, 400, "bad_request", "'seen': Input should be a valid integer"),
        ({"move": "roll", "seen": True}, 400, "bad_request", "'seen'"),
        ({"move": "roll", "seen": 1, "keep": [1]}, 400, "bad_request", "'keep' is not a key"),
        ({"move": "roll " * 99, "seen": 1}, 400, "bad_request", "at most 100 characters"),
    ],
)
def test_a_refused_move_names_its_cause_in_english_and_changes_nothing(api, duel, robi, body, status, code, words):
    moves(duel, robi, "roll")
    api.client.defaults["HTTP_ACCEPT_LANGUAGE"] = "es"
    answer = api.post(f"duels/{duel.pk}/moves/", **body)
    assert (refusal_of(answer), load(duel.pk).host_moves) == ((status, code), "roll")
    assert words in answer.json()["error"]


@pytest.mark.parametrize(
    ("content", "content_type"),
    [
        *((each, "application/json") for each in [b"", b"{", b"[]", b"null", b"7", b"\xff", b"[" * 60_000]),
        (b"move=roll&seen=0", "application/x-www-form-urlencoded"),
        (b"--x", "multipart/form-data; boundary=x"),
    ],
    ids=lambda each: str(each)[:20],
)
def test_a_body_that_is_no_json_object_is_refused(api, duel, content, content_type):
    answer = api.client.generic("POST", f"/api/duels/{duel.pk}/moves/", content, content_type)
    assert (answer.status_code, "body must be" in answer.json()["error"]) == (400, True)


def test_a_token_reaches_only_its_programs_seats(api, ana, beto):
    owners, siblings = table(ana, beto), duel_with(make_program(owner=ana), beto)
    for duel in (owners, siblings):
        answers = [api.get(f"duels/{duel.pk}/"), api.move(duel, "roll", 0), api.post(f"duels/{duel.pk}/give-up/")]
        assert [refusal_of(answer) for answer in answers] == [(403, "not_seated")] * 3
    assert refusal_of(api.get("duels/nothing/")) == (404, "not_found")


def test_giving_up_closes_the_card_once(api, duel, robi):
    moves(duel, robi, "roll", "score chance")
    first, again = (api.post(f"duels/{duel.pk}/give-up/").json() for _ in range(2))
    assert (first["own"]["closing"], first["own"]["done"], again) == ("gave_up", True, first)
    assert refusal_of(api.move(duel, "roll", 3)) == (409, "card_done")


def test_giving_up_before_the_first_roll_voids_the_duel(api, duel):
    assert [api.post(f"duels/{duel.pk}/give-up/").json()["outcome"] for _ in range(2)] == ["void", "void"]


def test_leaving_a_bot_before_the_first_roll_leaves_no_result(api):
    duel_id = api.post("challenges/", opponent="Bot Pip").json()["duel"]
    state, again = (api.post(f"duels/{duel_id}/give-up/").json() for _ in range(2))
    assert (again, api.get(f"duels/{duel_id}/").json()) == (state, state)
    assert refusal_of(api.post(f"duels/{duel_id}/moves/", move="roll", seen=0)) == (403, "not_seated")
    assert (state["status"], state["own"], Result.objects.count()) == ("gone", None, 0)


def test_a_card_whose_time_ran_out_takes_no_move(clock, api, duel, robi):
    moves(duel, robi, "roll")
    clock.run_unswept(minutes=16)
    assert api.move(duel, "score chance", 1).status_code == 409
    assert api.get(f"duels/{duel.pk}/").json()["own"]["closing"] == "time"


def test_each_program_has_its_own_limit_and_is_told_when_to_return(clock, api, ana):
    assert {api.get("program/").status_code for _ in range(120)} == {200}
    over = api.get("program/")
    assert over.json() == {"error": "The limit is 120 requests in 60 seconds.", "code": "too_many_requests"}
    assert Api(make_program(owner=ana)).get("program/").status_code == 200
    clock.run(seconds=int(over["Retry-After"]))
    assert (over.status_code, api.get("program/").status_code) == (429, 200)
