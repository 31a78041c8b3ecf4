from datetime import timedelta

import pytest
from django.utils import timezone

from config.operations import audit
from duels.coach.services.practice import take_back
from duels.models import Duel, RatingChange, Tally
from duels.selectors.duels import load
from duels.services.bots import BOTS, beaten_by
from duels.services.reminders import remind
from lobby.daily.services import practise
from lobby.services import bots
from tests.support import daily
from tests.support.coach import against_a_bot, catch_up, practice
from tests.support.duels import EXAMPLE, LOSING, PLAIN, WINNING, moves, refused, table
from tests.support.players import client_of
from tests.support.races import together


def panel(duel, query=""):
    return client_of(duel.host).get(f"/duels/{duel.pk}/coach/{query}")


def press_take_back(duel, seen):
    return client_of(duel.host).post(f"/duels/{duel.pk}/take-back/", {"seen": seen})


def test_it_starts_from_the_lobby_once_and_apart_from_a_real_duel(ana):
    client = client_of(ana)
    real, first, second = (client.post("/bots/pip/", fields).url for fields in ({}, *[{"practice": "on"}] * 2))
    assert real != first == second
    assert ['id="coach"' in client.get(url).text for url in (real, first)] == [False, True]
    watched = client_of(None).get(first).text
    assert (">Practice<" in watched, 'id="coach"' in watched) == (True, False)


def test_somebody_without_an_account_is_asked_to_make_one(db):
    assert client_of(None).post("/bots/pip/", {"practice": "on"}).url.startswith("/accounts/signup/")
    assert not Duel.objects.exists()


def test_each_move_is_graded_and_following_the_hints_loses_nothing(ana):
    duel = practice(ana)
    assert "data-hint" not in panel(duel, "?hint").text
    while duel.is_live:
        if not duel.seats[0].card.throws:
            duel = moves(duel, ana, "roll")
        assert "data-hint" not in panel(duel).text
        duel = moves(duel, ana, panel(duel, "?hint").text.split('data-hint="')[1].split('"')[0])
        assert 'data-grade="best"' in panel(duel).text
    catch_up()
    assert duel.results.get(player=ana).lost < 0.01
    graded = panel(practice(ana, "roll", "score yatzy", "roll")).text
    assert ('data-grade="mistake"' in graded, "the best move gains" in graded) == (True, True)


def test_taking_back_undoes_one_decision_at_a_time_and_never_the_first_roll(ana):
    duel = practice(ana, "roll", "roll 6", "score chance", "roll")
    for left in ["roll,roll 6", "roll", "roll"]:
        seen = duel.seats[0].move_count
        press_take_back(duel, seen), press_take_back(duel, seen)  # a double click
        duel = load(duel.pk)
        assert duel.host_moves == left
    assert moves(duel, ana, *PLAIN[1:]).status == "finished"
    assert press_take_back(duel, len(PLAIN)).status_code == press_take_back(duel, "x").status_code == 200
    assert load(duel.pk).host_moves == ",".join(PLAIN)
    assert not list(audit.findings(lambda *_: None))


@pytest.mark.django_db(transaction=True)
def test_presses_from_several_pages_take_back_one_move(ana):
    duel = practice(ana, "roll", "roll", "roll")
    together(*[lambda: press_take_back(duel, 3)] * 3)
    assert load(duel.pk).host_moves == "roll,roll"


def test_no_other_duel_gives_a_hint_or_takes_a_move_back(ana, beto, clock):
    three_days_ago = timezone.localdate() - timedelta(days=3)
    others = [
        against_a_bot(ana),
        table(ana, beto),
        table(ana, rated=False),
        daily.card(ana),
        practise(ana, three_days_ago),
    ]
    for duel in [moves(each, ana, "roll", "roll") for each in others]:
        assert panel(duel, "?hint").status_code == press_take_back(duel, 2).status_code == 404
        with refused("not_practice"):
            take_back(duel, ana.pk, 2)
    of_beto = practice(beto, "roll", "roll")
    assert client_of(ana).get(f"/duels/{of_beto.pk}/coach/?hint").status_code == 404


@pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")
def test_it_counts_for_nothing_and_is_marked_wherever_it_shows(ana, clock):
    practice(ana, "roll")
    duel = bots.start(ana, BOTS["pip"], as_practice=True)
    Duel.objects.filter(pk=duel.pk).update(seed=EXAMPLE["seed"], guest_moves=",".join(LOSING))
    moves(duel, ana, *WINNING)
    catch_up(), clock.run(hours=71), remind()
    assert not any([Tally.objects.all(), RatingChange.objects.all(), beaten_by(ana), ana.notices.all()])
    client = client_of(ana)
    for path in ("/", "/players/Ana/", "/players/Ana/duels/"):
        assert duel.pk not in client.get(path).text
    assert b"".join(client.get("/api/players/Ana/duels/")) == b""
    assert "counts for nothing" in client.get(duel.get_absolute_url()).text
    assert client.get(f"/duels/{duel.pk}/record.json").json()["practice"] is True
    assert 'name="practice"' in client.get(f"/duels/{duel.pk}/rematch/").text
