"""How often a player may set the solver to work, and how many positions are kept for them."""

from datetime import timedelta

import pytest
from django.utils import timezone

from duels.coach.models import Puzzle
from duels.coach.services import training
from duels.rules.moves import parse_move
from duels.selectors.duels import load
from tests.coach.test_training import answer, shown_to, try_again
from tests.support.coach import against_a_bot, catch_up, practice
from tests.support.duels import LOSING, PLAIN, finished
from tests.support.players import client_of


def copies_of(puzzle, count, **changes):
    fields = {name: getattr(puzzle, name) for name in ("player", "position", "move", "lost", "habit", "made_at")}
    Puzzle.objects.bulk_create(Puzzle(**fields | changes) for _ in range(count))


def test_sixty_new_positions_are_dealt_in_a_minute(ana, beto, clock, monkeypatch):
    browser, mistakes = client_of(ana), list(training._mistakes_of_a_card(training.Random(1)))
    monkeypatch.setattr(training, "_mistakes_of_a_card", lambda rng: mistakes)  # Playing 60 cards would be slow.
    for _ in range(60):
        answer(training.next_for(ana), is_right=True)
    refused = browser.get("/training/")
    assert (refused.status_code, "60 new positions in a minute" in refused.text) == (429, True)
    assert client_of(beto).get("/training/").status_code == 200
    clock.run(seconds=int(refused["Retry-After"]))
    assert browser.get("/training/").status_code == 200


def test_a_thousand_positions_are_kept_and_those_that_were_promised_go_last(ana, beto):
    missed, of_another = training.answer(puzzle := shown_to(ana), parse_move(puzzle.move), 0), shown_to(beto)
    later = timezone.now()
    copies_of(missed, 1200, made_at=later, tries=1, due_at=None)
    against_a_bot(ana, PLAIN)
    catch_up()
    own = set(Puzzle.objects.filter(result__player=ana))
    kept = set(Puzzle.objects.filter(player=ana))
    assert (len(kept), bool(own), {missed, *own} <= kept) == (1000, True, True)
    assert Puzzle.objects.get(player=beto) == of_another


def test_a_new_position_makes_room_even_among_a_thousand_that_were_promised(ana):
    oldest = answer(shown_to(ana), is_right=False)
    copies_of(oldest, 999, made_at=timezone.now(), tries=1, due_at=timezone.now() + timedelta(days=2))
    dealt = shown_to(ana)
    kept = set(Puzzle.objects.filter(player=ana))
    assert (len(kept), dealt in kept, oldest in kept) == (1000, True, False)


def test_a_mistake_that_is_no_longer_kept_can_still_be_trained_from_its_review(ana):
    duel = against_a_bot(ana, LOSING)
    first = shown_to(ana)
    Puzzle.objects.all().delete()
    for _ in range(2):
        try_again(ana, duel.pk, first.number)
    again = Puzzle.objects.get()
    assert (again.position, again.move, again.habit) == (first.position, first.move, first.habit)


@pytest.mark.slow
@pytest.mark.parametrize("is_logged_in", [True, False])
def test_trying_again_is_limited_and_the_dialog_says_so(ana, beto, clock, is_logged_in):
    address, browser = f"/duels/{finished(ana, beto).pk}/retry/guest/19/", client_of(ana if is_logged_in else None)
    assert [browser.get(address).status_code for _ in range(121)] == [200] * 120 + [429]
    in_the_dialog = browser.get(address, {"move": "roll"}, headers={"HX-Request": "true"})
    assert (in_the_dialog.status_code, "Too many attempts" in in_the_dialog.text) == (200, True)
    assert client_of(beto).get(address).status_code == 200


@pytest.mark.slow
def test_grades_hints_and_take_backs_share_a_limit(ana, clock):
    duel, browser = practice(ana, "roll", "score yatzy"), client_of(ana)
    assert [browser.get(f"/duels/{duel.pk}/coach/?hint").status_code for _ in range(241)] == [200] * 240 + [429]
    refused = browser.post(f"/duels/{duel.pk}/take-back/", {"seen": 2})
    assert ("back within a minute" in refused.text, load(duel.pk).seats[0].move_count) == (True, 2)
