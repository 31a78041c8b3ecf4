"""The score so far between two players, and its line in a duel's result."""

from collections import Counter
from random import Random

import pytest

from accounts.players.data import erase
from duels.models import Duel
from duels.ratings.statistics import head_to_heads
from duels.services.bots import BOTS
from duels.services.rulings import close_table, set_annulled
from lobby.services import bots
from tests.support import daily, tournaments
from tests.support.duels import moves, quick_win, table
from tests.support.pages import words
from tests.support.players import client_of


def draw(one, other, **terms):
    return moves(moves(table(one, other, **terms), one, "roll", "close"), other, "roll", "close")


def score_on(duel, viewer):
    """What the result's line says once it has loaded, or None if the result has no such line."""
    client, path = client_of(viewer), f"{duel.get_absolute_url()}score/"
    if f'hx-get="{path}"' not in client.get(duel.get_absolute_url()).text:
        return None
    return words(client.get(path)).replace("\N{EN DASH}", "-")


@pytest.mark.scaled
def test_the_scores_equal_a_count_of_the_duels_that_were_played(ana, beto, cleo):
    rng, count = Random(3), Counter()
    for _ in range(24):
        one, other = rng.sample([ana, beto, cleo], 2)
        ending = rng.choice(["win", "win", "win", "draw", "annulled", "void"])
        if ending == "void":
            close_table(moves(table(one, other, rated=False), one, "roll"))
        else:
            duel = (draw if ending == "draw" else quick_win)(one, other, rated=False)
        if ending == "annulled":
            set_annulled(duel, True)
        count[ending, one, other] += 1
    assert head_to_heads(ana, [beto, cleo]) == {
        each.pk: (count["win", ana, each], count["draw", ana, each] + count["draw", each, ana], count["win", each, ana])
        for each in (beto, cleo)
    }


def test_each_player_sees_the_score_from_their_side_and_a_spectator_with_names(ana, beto, cleo):
    quick_win(ana, beto), quick_win(ana, beto), draw(ana, beto), quick_win(ana, cleo)
    duel = quick_win(beto, ana)
    assert [score_on(duel, viewer) for viewer in (ana, beto, cleo, None)] == [
        "Score so far: You 2-1 Beto · 1 draw",
        "Score so far: You 1-2 Ana · 1 draw",
        "Score so far: Beto 1-2 Ana · 1 draw",
        "Score so far: Beto 1-2 Ana · 1 draw",
    ]


def test_an_annulled_duels_result_has_the_score_without_it(ana, beto):
    quick_win(ana, beto)
    assert score_on(set_annulled(quick_win(beto, ana), True), ana) == "Score so far: You 1-0 Beto"


def test_a_tournaments_duel_has_it_too(db):
    duel = tournaments.duels_in_play(tournaments.started())[0]
    tournaments.win(duel, duel.host)
    assert score_on(duel, duel.host) == f"Score so far: You 1-0 {duel.guest}"


def test_a_duel_against_a_bot_has_none(ana):
    assert score_on(moves(bots.start(ana, BOTS["pip"]), ana, "roll", "close"), ana) is None


def test_a_duel_against_a_deleted_player_has_none(ana, beto):
    duel = quick_win(ana, beto)
    erase(beto)
    assert score_on(duel, ana) is None


def test_its_address_answers_only_for_two_players_whose_duel_is_over(ana, beto, client):
    table(ana, beto), close_table(moves(table(ana), ana, "roll")), daily.card(ana, "roll", "close")
    assert [client.get(f"/duels/{duel.pk}/score/").status_code for duel in Duel.objects.all()] == [404] * 3
