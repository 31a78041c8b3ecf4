"""The OpenAPI document is true: schemathesis finds no answer outside it."""

import json
import re
from itertools import count
from random import Random

import jsonschema_rs
import pytest
import schemathesis
from django.utils.html import escape
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from accounts.programs import services
from config.api.handler import PROGRAMS_PATH
from config.api.root import LINES, api
from duels.models import Rating
from tests.support import daily, tournaments, web
from tests.support.challenges import challenge
from tests.support.duels import LOSING, PLAIN, WINNING, finished, moves
from tests.support.pages import words
from tests.support.players import make_player
from tests.support.programs import SAMPLE_BOT, bearer, connect, duel_with, make_program, stream_of

CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]
ROUTES = [(path, method) for path, methods in api.document["paths"].items() for method in methods]
BODIES = {
    "/api/challenges/": [{"body": {"opponent": name}} for name in ("Bot Pip", "Ganadora")],
    "/api/duels/{duel_id}/moves/": [{"body": {"move": move, "seen": 0}} for move in ("score ones", "roll")],
}
_addresses = count()


@pytest.fixture(scope="module")
def site_options():
    """Each request claims another address, so that the answers are not all 429."""
    return {"DUELO_PROXIES": "127.0.0.1"}


@pytest.fixture(scope="module")
def document(site):
    return web.get(f"{site.url}/api/openapi.json").json()


@pytest.fixture(scope="module")
def public(site):
    """Values that exist, by the name of their parameter. Random ones would get only a 404."""
    winner, loser = make_player("Ganadora"), make_player()
    duels = [finished(winner, loser), finished(loser, winner, blind=True, rated=False)]
    Rating.objects.update(provisional=False)
    day = daily.card(winner, *WINNING).opened_at.date()
    running = tournaments.started(3)
    return {
        "name": [winner.username],
        "duel_id": [each.pk for each in duels],
        "day": [str(day)],
        "tournament_id": [running.pk],
    }


def check_lines(document, path, lines):
    schema = document["paths"][path]["get"]["responses"]["200"]["content"][LINES]["schema"]
    validator = jsonschema_rs.validator_for(schema | {"components": document["components"]}, validate_formats=True)
    for line in lines:
        validator.validate(line)


@pytest.mark.slow
@pytest.mark.parametrize(("path", "method"), [route for route in ROUTES if route[0] != "/api/events/"])
def test_schemathesis_finds_no_answer_outside_the_document(site, document, public, path, method):
    operation, program = schemathesis.openapi.from_dict(document)[path][method], make_program()
    own = [duel_with(program, make_player()).pk, moves(duel_with(make_player(), program), program, *LOSING[:5]).pk]
    known = public | {
        "duel_id": [*own, *public["duel_id"]],
        "challenge_id": [*own, challenge(make_player(), program).pk],
    }
    rng, parameters = Random(path), re.findall(r"{(\w+)}", path)

    def ask(case, has_a_token=True):
        headers = {"X-Forwarded-For": f"2001:db8:{next(_addresses):x}::1"} | (bearer(program) if has_a_token else {})
        answer = case.call_and_validate(site.url, headers=headers, checks=CHECKS)
        if answer.headers["content-type"] == [LINES]:
            check_lines(document, path, map(json.loads, answer.text.splitlines()))
        return answer.status_code

    @settings(max_examples=60, suppress_health_check=list(HealthCheck))
    @given(st.one_of([operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]))
    def ask_anything(case):
        for name in parameters if rng.random() < 0.7 else ():
            case.path_parameters[name] = rng.choice(known[name])
        ask(case, has_a_token=rng.random() < 0.9)

    existing = [{name: value} for name in parameters for value in known[name]] or [{}]
    sensible = [operation.Case(path_parameters=each, **body) for each in existing for body in BODIES.get(path, [{}])]
    assert 200 in [ask(case) for case in sensible]
    ask_anything()


def test_every_type_of_event_is_as_the_document_says(site, document):
    """schemathesis would wait for ever for the end of this answer."""
    program, person = make_program(), make_player()
    moves(moves(duel_with(program, person), program, *WINNING), person, *PLAIN)
    duel_with(person, program)
    asked = challenge(person, program)
    with stream_of(site, program) as stream, connect(site, program) as client:
        events = [next(stream.lines) for _ in range(4)]
        client.post(f"/challenges/{asked.pk}/decline/")
        events.append(stream.next())
        services.replace_token(program)
        events.append(stream.next())
    assert [each["type"] for each in events] == [
        "challenge",
        "seat",
        "result",
        "heartbeat",
        "challenge_ended",
        "closed",
    ]
    check_lines(document, "/api/events/", events)
    with pytest.raises(jsonschema_rs.ValidationError):
        check_lines(document, "/api/events/", [events[0] | {"type": "seat"}])


def test_exactly_the_routes_that_need_a_token_are_in_the_programs_queue():
    for path, method in ROUTES:
        assert bool(PROGRAMS_PATH.match(path)) == ("security" in api.document["paths"][path][method]), path


def test_the_page_shows_every_route_and_object_and_its_links_lead_somewhere(site, document):
    page = web.get(f"{site.url}/api/docs", follow_redirects=True)
    assert [route for route in ROUTES if f"{route[1].upper()} {route[0]}" not in words(page)] == []
    assert escape(SAMPLE_BOT.read_text()) in page.text
    linked = set(re.findall(r'href="#([A-Z]\w+)"', page.text))
    assert {"DuelState", "Record"} < linked <= set(re.findall(r'<section id="(\w+)"', page.text))
