import pytest
from websockets.exceptions import ConnectionClosed

from duels.coach.models import Puzzle
from duels.coach.services import training
from tests.support.players import make_moderator, make_player
from tests.support.sockets import Socket


@pytest.fixture
def puzzle(site):
    return training.next_for(make_player())


def at(site, puzzle, player, tries=0):
    return Socket(site, f"/ws/training/{puzzle.pk}/{tries}/", player)


def test_nothing_is_given_away_before_the_answer_and_a_repeat_gets_the_same_verdict(site, puzzle):
    with at(site, puzzle, puzzle.player) as page:
        page.drain()
        assert "Best" not in page.html
        page.send(type="move", move=puzzle.move, seen=0)
        first = page.next_turn()
    assert (first["turn"], 'data-grade="mistake"' in first["html"]) == ({"playing": False}, True)
    with at(site, puzzle, puzzle.player) as page:  # the answer was lost on its way back
        assert page.next_turn() == first
        page.send(type="move", move=f"score {puzzle.card.open_boxes[0]}", seen=0)
        page.next_turn()
    assert Puzzle.objects.values_list("tries", "answer").get(pk=puzzle.pk) == (1, puzzle.move)


@pytest.mark.parametrize(
    ("message", "code"),
    [
        ({"type": "move", "move": "close"}, "malformed_move"),
        ({"type": "move", "move": "score everything"}, "malformed_move"),
        ({"type": "move", "move": 7}, "malformed"),
        ({"type": "react", "reaction": "nice"}, "malformed"),
    ],
)
def test_what_is_no_answer_is_refused_and_costs_no_try(site, puzzle, message, code):
    with at(site, puzzle, puzzle.player) as page:
        page.send(**message)
        assert page.next("error")["code"] == code
    assert Puzzle.objects.get(pk=puzzle.pk).tries == 0


def test_a_position_is_its_players_alone(site, puzzle):
    for player, tries in [(None, 0), (make_player(), 0), (make_moderator(), 0), (puzzle.player, 10**30)]:
        with at(site, puzzle, player, tries) as page, pytest.raises(ConnectionClosed, match="4404"):
            page.next("never")
        assert "verdict" not in page.html


def test_answers_are_limited_and_one_that_is_refused_costs_no_try(site, puzzle):
    with at(site, puzzle, puzzle.player) as page:
        for _ in range(121):  # which is over 60 in one minute, even if another minute begins meanwhile
            page.send(type="move", move="score chance joker 1 1", seen=0)
            if (error := page.next("error"))["code"] == "too_many_answers":
                break
        assert error["message"].startswith("You can answer 60 positions in a minute.")
    assert Puzzle.objects.get(pk=puzzle.pk).tries == 0
