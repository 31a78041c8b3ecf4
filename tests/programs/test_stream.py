"""The stream of events, on a real server."""

import signal
from contextlib import ExitStack

import pytest
from django.db import transaction

from accounts.programs import services
from lobby.moderation import measures
from lobby.services import challenges
from tests.support import web
from tests.support.challenges import challenge
from tests.support.duels import PLAIN, moves
from tests.support.players import make_moderator, make_player
from tests.support.programs import connect, duel_with, make_program, stream_of
from tests.support.server import Server
from tests.support.services import wait_for

pytestmark = pytest.mark.scaled


@pytest.fixture
def program(site):
    return make_program()


def summary(event):
    about = event.get("duel") or event["challenge"]
    return event["type"], about["id"]


def over(program):
    duel = duel_with(program, other := make_player())
    return moves(moves(duel, program, "roll", "close"), other, *PLAIN)


def test_it_starts_with_what_is_waiting_and_sends_a_missed_result_once(site, program):
    ended, running, asked = over(program), duel_with(make_player(), program), challenge(make_player(), program)
    challenge(program, make_player())
    waiting = [("challenge", asked.pk), ("seat", running.pk)]
    with stream_of(site, program) as stream:
        assert stream.answer.headers["Content-Type"] == "application/x-ndjson"
        assert list(map(summary, stream.waiting())) == [*waiting, ("result", ended.pk)]
    with stream_of(site, program) as stream:
        assert list(map(summary, stream.waiting())) == waiting


def test_two_programs_hear_of_each_step_once_and_in_order(site, program):
    other = make_program()
    with (
        stream_of(site, program) as mine,
        stream_of(site, other) as theirs,
        connect(site, program) as me,
        connect(site, other) as them,
    ):
        assert (mine.waiting(), theirs.waiting()) == ([], [])
        for answer in ("decline", "accept"):
            sent = me.post("/challenges/", json={"opponent": other.username}).json()["id"]
            assert summary(theirs.next()) == ("challenge", sent)
            them.post(f"/challenges/{sent}/{answer}/").raise_for_status()
            expected = ("seat" if answer == "accept" else "challenge_ended", sent)
            assert (summary(mine.next()), summary(theirs.next())) == (expected, expected)
        for client, card in ((me, PLAIN[:2]), (them, PLAIN[-2:])):
            for seen, move in enumerate([*card, "close"]):
                client.post(f"/duels/{sent}/moves/", json={"move": move, "seen": seen}).raise_for_status()
        assert [(event["type"], event["duel"]["outcome"]) for event in (mine.next(), theirs.next())] == [
            ("result", "loss"),
            ("result", "win"),
        ]
        assert mine.waiting() == []  # Only a heartbeat follows.


@pytest.mark.slow
def test_changes_whose_events_are_lost_arrive_too(site, program):
    """This process's events do not reach the server."""
    with stream_of(site, program) as stream:
        stream.waiting()
        asked = challenge(person := make_player(), program)
        assert summary(stream.next()) == ("challenge", asked.pk)
        challenges.cancel(asked, person)
        assert stream.next()["challenge"]["state"] == "withdrawn"
        with transaction.atomic():
            challenges.cancel(sent := challenge(program, person), person)
        assert summary(stream.next()) == ("challenge_ended", sent.pk)
        with transaction.atomic():
            ended = over(program)
        assert summary(stream.next()) == ("result", ended.pk)
        assert stream.waiting() == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("end", "code"),
    [
        (services.replace_token, "bad_token"),
        (services.delete, "bad_token"),
        (lambda program: measures.shut_out(make_moderator(), "No", program.owner), "shut_out"),
    ],
)
def test_it_ends_with_its_token_or_its_owner_and_says_why(site, program, end, code):
    with stream_of(site, program) as stream:
        stream.waiting()
        end(program)
        assert (stream.next()["code"], list(stream.lines)) == (code, [])


def test_a_fourth_stream_ends_the_oldest(site, program):
    with ExitStack() as stack:
        streams = []
        for _ in range(4):
            streams.append(stack.enter_context(stream_of(site, program)))
            streams[-1].waiting()
        assert (streams[0].next()["code"], list(streams[0].lines)) == ("too_many_streams", [])
        with connect(site, program) as client:
            client.post("/challenges/", json={"opponent": "Bot Pip"})
        assert [each.next()["type"] for each in streams[1:]] == ["seat"] * 3


def test_open_streams_hold_no_place_in_the_queue_of_requests(site):
    with ExitStack() as stack:
        for program in [make_program() for _ in range(10)]:
            assert stack.enter_context(stream_of(site, program)).waiting() == []
        with connect(site, program) as client:
            assert [client.head("/events/").status_code, client.get("/program/").status_code] == [200, 200]


@pytest.mark.slow
def test_a_program_is_listed_while_its_stream_is_open_and_is_not_counted_among_the_people(site, program):
    def lobby():
        return web.get(site.url).text

    with stream_of(site, program) as stream:
        stream.waiting()
        assert f'data-program="{program.username}"' in lobby()
        assert program.username not in web.get(f"{site.url}/watch/").text
    wait_for(lambda: program.username not in lobby())


@pytest.mark.slow
def test_a_server_that_stops_ends_its_streams_cleanly(site, program):
    with Server.on_test_database() as server, stream_of(server, program) as stream:
        stream.waiting()
        server.process.send_signal(signal.SIGTERM)
        assert all(event["type"] == "heartbeat" for event in stream.lines)  # A cut connection would raise an error.
        server.process.wait(20)
    assert "Traceback" not in server.log
