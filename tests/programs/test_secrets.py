"""Two worlds that differ only in what a person in the program's seat cannot see get the same answers from the API."""

from random import Random

import pytest
from django.db.models import F

from duels.models import Duel
from duels.rules.card import Rules
from tests.support.cards import random_play
from tests.support.challenges import challenge
from tests.support.duels import moves
from tests.support.players import make_player
from tests.support.programs import connect, duel_with, make_program, stream_of


def card(seed, rng, rounds, start=()):
    return random_play(Rules(), seed, rng, start=start, until=lambda card: len(card.rounds) == rounds)[0]


def answers(site, program, duel, seen):
    """What each route says, by its operation's id. A route that changes something has been called once already."""
    at_the_table, other = f"/duels/{duel.pk}/", duel.guest.username
    with connect(site, program) as client, stream_of(site, program) as stream:
        said = {
            "read_program": [client.get("/program/")],
            "read_duel": [client.get(at_the_table)],
            "make_move": [
                client.post(f"{at_the_table}moves/", json={"move": move, "seen": number})
                for move, number in [("roll", 0), ("roll", seen + 1), ("score ones joker 1 1", seen)]
            ],
            "send_challenge": [client.post("/challenges/", json={"opponent": other})],
            "read_challenge": [client.get(f"/challenges/{duel.pk}/")],
            "accept_challenge": [client.post(f"/challenges/{duel.pk}/accept/")],
            "decline_challenge": [client.post(f"/challenges/{duel.pk}/decline/")],
            "review": [client.get(f"{at_the_table}review/")],
            "player": [client.get(f"/players/{other}/")],
            "duels_of_a_player": [client.get(f"/players/{other}/duels/")],
            "leaderboard_page": [client.get("/leaderboard/")],
            "daily_ranking": [client.get("/daily/2020-01-01/")],
            "tournament": [client.get("/tournaments/1/")],
        }
        events = stream.waiting()
    assert [event["type"] for event in events] == ["challenge", "seat"]
    return {name: [(each.status_code, each.text) for each in some] for name, some in said.items()} | {"events": events}


def store(duel, guest_moves):
    Duel.objects.filter(pk=duel.pk).update(guest_moves=",".join(map(str, guest_moves)), version=F("version") + 1)


@pytest.mark.parametrize("number", range(4))
def test_no_route_and_no_stream_tells_two_worlds_apart(site, number):
    rng, program, is_blind = Random(number), make_program(), number % 2
    duel = duel_with(program, make_player(), blind=bool(is_blind))
    challenge(make_player(), program)
    seed, behind = duel.seed_bytes, rng.randrange(9)
    own, visible = [*card(seed, rng, behind), "roll"], [] if is_blind else card(seed, rng, behind)
    moves(duel, program, *map(str, own))
    ahead = rng.randrange(behind + 1, 13)
    one, another, revealing = (card(seed, rng, ahead, start) for start in (visible, visible, []))
    worlds = []
    for hidden in (one, another):
        store(duel, hidden)
        worlds.append(answers(site, program, duel, len(own)))
    assert (one != another, worlds[0]) == (True, worlds[1])
    assert duel.seed not in str(worlds)

    with connect(site, program) as client:
        if behind and not is_blind:  # This shows that the answers do depend on the rounds that may be seen.
            store(duel, revealing)
            assert client.get(f"/duels/{duel.pk}/").text != worlds[0]["read_duel"][0][1]
        assert duel.seed not in client.post(f"/duels/{duel.pk}/give-up/").raise_for_status().text
        paths = client.get("/openapi.json").json()["paths"]
    assert {each["operationId"] for methods in paths.values() for each in methods.values()} == {*worlds[0], "give_up"}
