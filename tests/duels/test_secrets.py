"""Nothing that is hidden reaches a viewer."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from accounts.models import User
from duels.api.schemas import DuelState
from duels.models import Duel, Rating, Status
from duels.presenters.story import chance_while_waiting
from duels.presenters.table import table as fragments
from duels.presenters.table import turn
from duels.reviews import solution
from duels.rules.card import Rules
from duels.rules.moves import Roll
from duels.selectors.viewing import view_after_moves, view_of
from duels.solver.outlook import candidates, outlooks
from duels.solver.winning.gambles import good_gamble
from tests.support import simulation
from tests.support.cards import random_play, randoms, seeds
from tests.support.duels import EXAMPLE, LOSING, WINNING, finished, moves, table
from tests.support.players import client_of

HOST, GUEST = 1, 2


def duel_with(seed, host_moves, guest_moves, is_blind=False):
    duel = Duel(id="x", status=Status.PLAYING, seed=seed.hex(), version=len(host_moves), blind=is_blind)
    for seat, pk, played in zip(duel.seats, (HOST, GUEST), (host_moves, guest_moves), strict=True):
        seat.player = User(pk=pk, username=f"player{pk}")
        seat.player.rating = Rating()
        seat.notation = ",".join(map(str, played))
    return duel


def sent_to(viewer_id, *play):
    view = view_of(duel_with(*play), viewer_id)
    return fragments(view, "en"), turn(view), chance_while_waiting(view), DuelState.of(view)


@given(seeds, randoms, st.integers(0, 12), st.integers(0, 13), st.booleans())
def test_what_a_viewer_is_sent_does_not_change_when_hidden_rounds_do(seed, rng, behind, lead, is_blind):
    def up_to(count, start=()):
        return random_play(Rules(), seed, rng, start=start, until=lambda card: len(card.rounds) == count)[0]

    guest, visible, ahead = up_to(behind), up_to(behind), min(13, behind + lead)

    def any_hidden_play():
        if ahead == 13:  # the moves of a closed card are as hidden as those of a full one
            return random_play(Rules(), seed, rng, start=visible, closing=0.05)[0]
        return [*up_to(ahead, visible), *["roll"] * rng.randint(0 if ahead else 1, 3)]

    one, another = any_hidden_play(), any_hidden_play()
    for viewer in (GUEST, None, 99):
        assert sent_to(viewer, seed, one, guest, is_blind) == sent_to(viewer, seed, another, guest, is_blind)


@settings(max_examples=30)
@given(seeds, randoms, st.integers(1, 12), st.integers(1, 13), st.booleans())
def test_only_a_player_with_a_full_card_gets_a_chance_to_win(seed, rng, guests_rounds, hosts_rounds, is_blind):
    host, guest, full = (
        random_play(Rules(), seed, rng, until=lambda card, count=count: len(card.rounds) == count)[0]
        for count in (hosts_rounds, guests_rounds, 13)
    )
    for played, rounds in (host, hosts_rounds), (full, 13):
        for viewer in (HOST, GUEST, None, 99):
            html, _turn, chance, _state = sent_to(viewer, seed, played, guest, is_blind)
            assert bool(chance) == ("hx-get" in html["chance"]) == (viewer == HOST and rounds == 13)


@pytest.mark.thorough
def test_a_gamble_is_judged_without_the_opponents_round_or_later_ones():
    endgame, gambles = solution.endgame(), 0
    for seed, _early, card, opponent in simulation.duels(endgame.table, 10, "secrets", simulation.LOLA):
        for rounds in range(9, 13):
            rolled = card.after(rounds).play(Roll(), seed)
            best = outlooks(endgame.table, [rolled])[0].best(rolled).move
            for move in candidates(rolled):
                found = good_gamble(endgame, rolled, move, best, opponent)
                assert found == good_gamble(endgame, rolled, move, best, opponent.after(rounds))
                gambles += bool(found)
    assert gambles > 5


def test_a_visible_round_does_change_what_is_sent():
    seed, first = bytes(32), ["roll", "score ones"]
    assert sent_to(GUEST, seed, first, first) != sent_to(GUEST, seed, ["roll", "score fives"], first)


@pytest.mark.parametrize("viewer", ["beto", "cleo", None])
def test_the_page_of_an_unfinished_duel_has_no_seed_and_no_hidden_round(request, ana, beto, viewer):
    duel = moves(table(ana, beto), ana, *WINNING)
    moves(duel, beto, *LOSING[:4])
    client = client_of(viewer and request.getfixturevalue(viewer))
    page = client.get(duel.get_absolute_url()).text
    assert EXAMPLE["commitment"] in page
    assert EXAMPLE["seed"] not in page
    assert page.count('data-state="hidden"') == 12
    assert 'data-total="25"' in page
    assert client.get(f"/duels/{duel.pk}/record.json").status_code == 404


def test_when_the_duel_is_over_everything_is_public(ana, beto, client):
    duel = finished(ana, beto)
    assert EXAMPLE["seed"] in client.get(duel.get_absolute_url()).text
    record = client.get(f"/duels/{duel.pk}/record.json").json()
    assert [(seat["player"], seat["moves"]) for seat in record["seats"]] == [("Ana", WINNING), ("Beto", LOSING)]


@settings(max_examples=25)
@given(seeds, randoms, st.booleans())
def test_a_page_that_is_sent_only_changes_shows_what_a_fresh_one_would(seed, rng, is_blind):
    left, played = [random_play(Rules(), seed, rng, closing=0.02)[0] for _ in range(2)], [[], []]
    views, pages = {HOST: None, GUEST: None}, {HOST: {}, GUEST: {}}
    while any(left):
        seat = rng.choice([seat for seat in (0, 1) if left[seat]])
        if len(played[seat]) > 2 and rng.random() < 0.1:  # taken back, as in practice
            left[seat].insert(0, played[seat].pop())
        else:
            played[seat].append(left[seat].pop(0))
        duel = duel_with(seed, *played, is_blind)
        for viewer in (HOST, GUEST):
            view = view_of(duel, viewer)
            assert not views[viewer] or view_after_moves(views[viewer], duel, viewer) == view
            pages[viewer] |= fragments(view, "en", since=views[viewer])
            views[viewer] = view
            assert pages[viewer] == fragments(view, "en")
