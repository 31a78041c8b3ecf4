"""Two worlds that differ in the seed and in others' moves look the same to whoever has not played all 13 boxes.

They agree only in the public figures, streaks included, and in the rounds that the viewer has reached.
Bot Ada's moves agree only in the round that the viewer has scored.
The commitment is masked.
"""

import re
from datetime import timedelta
from random import Random
from unittest.mock import patch

import pytest
from django.core.cache import cache
from django.db import transaction
from django.urls import get_resolver
from django.utils import timezone

from duels.coach.models import Puzzle
from duels.coach.services import studies, training
from duels.models import Duel, Result, card_of
from duels.reviews.cards import review_backlog
from duels.rules import card as card_rules
from duels.rules.card import Rules
from duels.rules.dice import commitment_of
from duels.rules.moves import Score
from duels.selectors.duels import load
from duels.selectors.viewing import view_of
from lobby.api.events import Stream
from lobby.daily.models import Day, Entry
from lobby.moderation import measures
from lobby.moderation.views.reports import file_report
from tests.site.test_access import CASES, ROUTES, routes_of
from tests.support.cards import random_play
from tests.support.daily import card
from tests.support.downloads import export
from tests.support.duels import EXAMPLE, LOSING, PLAIN, WINNING
from tests.support.groups import founded
from tests.support.players import client_of, make_moderator, make_player
from tests.support.programs import Api, make_program
from tests.support.tournaments import opened

# These have no part in a duel, or differ from one call to the next by themselves.
NOT_ABOUT_DUELS = ("accounts/", "healthz", "metrics", "push/", "admin/jsi18n/")
ROLES = [
    "stranger",
    "visitor",
    "program",
    "idle",
    "moderator",
    "playing",
    "voided",
    "gave up",
    "out of time",
    "finished yesterday",
]


def cast(today):
    """Nobody in `ROLES` has played all 13 boxes today."""
    people = {role: make_player() for role in ("finished", "running", *ROLES)}
    people |= {"moderator": make_moderator(), "stranger": None, "visitor": None, "program": None}
    clients = {role: client_of(people[role]) for role in ROLES}
    clients["program"] = Api(make_program(owner=people["finished"])).client  # Its owner may see the cards.
    clients["visitor"].post("/bots/pip/")
    card(people["finished yesterday"], *PLAIN, on=today - timedelta(days=1))
    played = {"finished": LOSING, "running": ["roll"], "playing": PLAIN[:3], "voided": PLAIN[:3]}
    played |= {role: [*PLAIN[:3], "close"] for role in ("gave up", "out of time")}
    duels = {role: card(people[role], *each, on=today) for role, each in played.items()}
    Duel.objects.filter(pk=duels["out of time"].pk).update(host_closing="time")
    measures.close_table(people["moderator"], "No", duels["voided"])
    report = file_report(people["idle"], people["finished"], duels["finished"].pk, "cheating")
    return people, clients, duels, report


def enter_world(today, duels, seed, rng):
    """Writes another seed and other moves under the same public figures."""
    par = load(duels["finished"].pk).seats[1].moves
    first_round = par[: next(number for number, move in enumerate(par, 1) if isinstance(move, Score))]
    par = ",".join(map(str, random_play(Rules(), seed, rng, start=first_round)[0]))
    Day.objects.filter(pk=today).update(seed=seed.hex(), par_moves=par, lost_by_round=rng.sample(range(900), 13))
    Duel.objects.filter(pk__in=[each.pk for each in duels.values()]).update(seed=seed.hex(), guest_moves=par)
    whole = random_play(Rules(), seed, rng, closing=0.02)[0]
    Duel.objects.filter(pk=duels["finished"].pk).update(
        host_moves=",".join(map(str, whole)), host_closing=rng.choice(["", "time", "gave_up"])
    )
    Duel.objects.filter(pk=duels["running"].pk).update(
        host_moves=",".join(map(str, whole[: rng.randrange(len(whole))]))
    )
    Entry.objects.filter(duel=duels["finished"]).update(lost_by_round=rng.sample(range(900), 13))
    of_today = Result.objects.filter(duel__in=duels.values())
    of_today.update(opponent_total=rng.randrange(400), luck=rng.random(), bonus=rng.random() < 0.5)
    of_today.filter(player__is_bot=True).update(total=rng.randrange(400))
    of_today.exclude(outcome="void").update(outcome=rng.choice(["win", "draw", "loss"]))


def paths(today, people, duels, report, tournament, group):
    for route in routes_of(get_resolver()):
        if ROUTES[route][0] == "get" and not route.startswith(NOT_ABOUT_DUELS):
            for role, duel in duels.items():
                row = report.pk if CASES[0] in route else people[role].pk if CASES[2] in route else duel.pk
                values = {"duel_id": duel.pk, "name": people[role], "day": today, "side": "host", "number": 2}
                row = tournament.pk if CASES[5] in route else row
                values |= {"tournament_id": tournament.pk, "object_id": row, "key": f"annul-{duel.pk}"}
                values |= {
                    "group_id": group.pk,
                    "measure_id": 1,
                    "code": group.code,
                    "player_id": people[role].pk,
                    "challenge_id": duel.pk,
                }
                yield "/" + re.sub(r"<(\w+)>", lambda found, values=values: str(values[found[1]]), route)
    par = duels["finished"].guest
    yield from (f"{api}/players/{par}/{page}" for api in ("", "/api") for page in ("", "duels/"))
    yield f"/admin/accounts/user/{par.pk}/"
    yield from (f"/fairness/?duel={each}" for each in (today, *duels.values()))


def masked(text, seed):
    return re.sub(
        r'(csrfmiddlewaretoken|request_key)" value="[\w-]+|(data-puzzle="|/ws/training/)\d+',
        "",
        text.replace(commitment_of(seed), ""),
    ).replace("\n", "")


def body_of(response):
    return "".join(each.decode() for each in response) if response.streaming else response.content.decode("latin-1")


@pytest.fixture
def same_first_rounds():
    """Every seed deals the example's first two rounds, which the viewers who play have reached."""
    card_of.cache_clear()
    real, example = card_rules.deal, bytes.fromhex(EXAMPLE["seed"])
    with patch.object(
        card_rules, "deal", lambda seed, number, roll: real(example if number <= 2 else seed, number, roll)
    ):
        yield
    card_of.cache_clear()


@pytest.fixture
def same_bots_cards(monkeypatch):
    """Those that training deals for itself."""
    monkeypatch.setattr(training, "new_seed", lambda: bytes(32))
    monkeypatch.setattr(training, "Random", lambda: Random(1))


@pytest.fixture
def short_streams(monkeypatch):
    """A program's stream ends once it has said what is waiting."""
    monkeypatch.setattr(Stream, "lines", lambda stream: [each.model_dump_json() for each in stream.news.catch_up()])


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")
@pytest.mark.usefixtures("clock", "same_first_rounds", "same_bots_cards", "short_streams")
@pytest.mark.parametrize("rng", [Random(0), pytest.param(Random(1), marks=pytest.mark.release)])
def test_no_route_tells_two_worlds_apart_in_any_role(rng):
    def seen_in(seed):
        enter_world(today, duels, seed, rng)
        seen = {}
        for role, client in clients.items():
            cache.clear()
            for path in dict.fromkeys(paths(today, people, duels, report, tournament, group)):
                with transaction.atomic():
                    client.cookies.pop("messages", None)
                    answer = client.get(path)
                    seen[role, path] = answer.status_code, answer.get("Location"), masked(body_of(answer), seed)
                    transaction.set_rollback(True)
            seen[role, "download"] = people[role] and export(people[role])
        return seen

    today = timezone.localdate()
    people, clients, duels, report = cast(today)
    tournament = opened([people["finished"], people["idle"]], organiser=people["running"])
    group = founded(*filter(None, people.values()), zone="UTC")  # Its page shows the members' daily totals.
    first, second = (seen_in(rng.randbytes(32)) for _ in range(2))
    assert len(first) > 500
    assert [key for key in first if first[key] != second[key]] == []


@pytest.mark.usefixtures("clock", "same_first_rounds")
def test_the_worlds_do_differ_for_one_who_has_played_all_13_boxes():
    today = timezone.localdate()
    duels = cast(today)[2]
    reader, pages = client_of(card(make_player(), *PLAIN).host), set()
    for seed in (bytes(32), bytes(range(32))):
        enter_world(today, duels, seed, Random(seed))
        pages |= {masked(reader.get(duels[role].get_absolute_url()).text, seed) for role in ("finished", "running")}
    assert len(pages) == 4


def test_finishing_opens_cards_and_reviews_and_only_the_unsealing_opens_seed_and_record(clock, ana, beto, cleo):
    duel = card(beto, *WINNING)
    card(ana, *LOSING)

    def open_to(player):
        client, base = client_of(player), duel.get_absolute_url()
        pages = [client.get(base + page) for page in ("", "replay/", "verdict/", "retry/host/2/", "record.json")]
        assert client.get(f"/api{base}review/").status_code == pages[-1].status_code  # The API knows of no login.
        pages.append(client.get("/fairness/", {"duel": "https://example.org/daily/2027-03-10/"}))
        has_seed = EXAMPLE["seed"] in "".join(page.text for page in pages) + str(player and export(player))
        return 'data-state="scored"' in pages[0].text, [page.status_code for page in pages[1:5]], has_seed

    assert open_to(ana) == open_to(beto) == (True, [200, 200, 200, 404], False)
    assert open_to(cleo) == open_to(None) == (False, [302, 404, 404, 404], False)
    clock.run(hours=25)
    assert open_to(None) == (True, [200, 200, 200, 200], True)
    assert EXAMPLE["seed"] in client_of(None).get("/fairness/", {"duel": "2027-03-10"}).text


@pytest.mark.parametrize("scored", [0, 1, 12])
@pytest.mark.parametrize("ending", ["giving up", "a moderator", "a suspension"])
def test_a_card_that_ends_early_shows_only_its_scored_rounds_until_the_date_is_unsealed(
    clock, ana, beto, mod, django_capture_on_commit_callbacks, scored, ending
):
    other, duel = card(beto, *WINNING), card(ana, *PLAIN[: 2 * scored + 1])
    if ending == "giving up":
        client_of(ana).post(f"/duels/{duel.pk}/give-up/")
    elif ending == "a moderator":
        measures.close_table(mod, "No", duel)
    else:
        with django_capture_on_commit_callbacks(execute=True):
            suspension = measures.shut_out(mod, "No", ana, timedelta(days=1))
        measures.undo(mod, "Sorry", suspension)

    def seen():
        client, page = client_of(ana), client_of(ana).get("/daily/2027-03-10/")
        rounds = len(view_of(load(duel.pk), ana.pk).other.card.rounds), len(view_of(other, ana.pk).own.card.rounds)
        paths = [f"/duels/{duel.pk}/replay/", f"/duels/{other.pk}/replay/", f"/duels/{other.pk}/retry/guest/2/"]
        return rounds, [client.get(path).status_code for path in paths], "made 328" in page.text

    assert seen() == ((scored, 0), [302, 302, 404], False)
    clock.run(hours=25)
    assert seen() == ((13, 13), [200, 200, 200], True)


def test_a_mistake_on_a_card_that_was_given_up_comes_into_training_only_once_the_date_is_unsealed(clock, ana):
    """Its answer would be Bot Ada's move in a round that the player has not scored."""
    duel = card(ana, "roll", "roll", "roll", "close")
    review_backlog()
    client_of(ana).get("/training/")
    assert not Puzzle.objects.filter(result__duel=duel).exists()
    clock.run(hours=25)
    studies.study_backlog()
    assert Puzzle.objects.filter(result__duel=duel).exists()
