"""At a blind table, nothing of the other card shows but its round."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from duels.models import Duel
from duels.presenters.table import table as fragments
from duels.rules.card import Rules
from duels.selectors.duels import load
from duels.selectors.viewing import view_of
from lobby.moderation import measures
from lobby.services import rematches
from tests.duels.test_secrets import GUEST, duel_with
from tests.support.cards import random_play, randoms, seeds
from tests.support.duels import LOSING, WINNING, finished, moves, table
from tests.support.pages import words
from tests.support.players import client_of


def sent_to(viewer_id, *play):
    duel = duel_with(*play)
    duel.blind = True
    return fragments(view_of(duel, viewer_id), "en")


@given(seeds, randoms, st.integers(0, 12), st.integers(0, 13))
def test_any_two_cards_in_the_same_round_look_alike(seed, rng, own_rounds, other_rounds):
    def up_to(count):
        if count == 13:
            return random_play(Rules(), seed, rng, closing=0.05)[0]
        played = random_play(Rules(), seed, rng, until=lambda card: len(card.rounds) == count)[0]
        return [*played, *["roll"] * rng.randint(0 if count else 1, 3)]

    own = up_to(own_rounds)
    assert sent_to(GUEST, seed, up_to(other_rounds), own) == sent_to(GUEST, seed, up_to(other_rounds), own)
    one, another = ((seed, up_to(other_rounds), up_to(own_rounds)) for _ in range(2))
    assert sent_to(None, *one) == sent_to(None, *another)


def test_a_player_sees_the_other_card_once_theirs_is_done_and_a_spectator_once_both_are(ana, beto, client):
    duel = moves(moves(table(ana, beto, blind=True), beto, *LOSING[:-1]), ana, *WINNING[:-1])
    assert view_of(duel, ana.pk).other.card.rounds == ()
    duel = moves(duel, ana, WINNING[-1])
    assert len(view_of(duel, ana.pk).other.card.rounds) == 12
    assert [view_of(duel, viewer).other.card.rounds for viewer in (beto.pk, None)] == [(), ()]
    assert 'data-state="scored"' not in client.get(duel.get_absolute_url()).text
    moves(duel, beto, LOSING[-1])
    assert 'data-total="328"' in client.get(duel.get_absolute_url()).text
    assert client.get(f"/duels/{duel.pk}/record.json").json()["blind"] is True


def test_it_is_a_term_like_any_other(ana, beto, cleo):
    client_of(ana).post("/tables/", {"blind": "on"})
    assert Duel.objects.get().blind
    assert "Blind" in client_of(None).get("/").text
    assert client_of(cleo).post("/tables/quick/").url != Duel.objects.get(host=ana).get_absolute_url()
    over = finished(ana, beto, blind=True)
    rematches.offer(over, ana)
    assert load(rematches.offer(over, beto).pk).blind


@pytest.mark.parametrize("guest_moves", [[], ["roll"], LOSING[:9], LOSING, ["roll", "close"]])
def test_a_spectator_is_told_once_that_the_cards_are_hidden_and_nothing_of_anybodys_dice(ana, beto, guest_moves):
    duel = moves(moves(table(ana, beto, blind=True), ana, "roll"), beto, *guest_moves)
    page = words(client_of(None).get(duel.get_absolute_url()))
    assert (page.count("both cards are hidden"), "about to roll" in page) == (1, False)


def test_nobody_is_about_to_roll_at_a_blind_table_that_was_closed(ana, beto, mod):
    duel = table(ana, beto, blind=True)
    measures.close_table(mod, "No", duel)
    for viewer in (ana, beto, None):
        assert "about to roll" not in client_of(viewer).get(duel.get_absolute_url()).text


def test_a_screen_reader_hears_that_a_hidden_sum_is_hidden_and_a_bonus_has_no_pace(ana, beto):
    parts = fragments(view_of(moves(table(ana, beto, blind=True), beto, *LOSING[:9]), ana.pk), "en")
    assert ['aria-label="hidden"' in parts[f"other_{name}"] for name in ("total", "bonus")] == [True, True]
    assert not re.search("behind|on-pace|data-needs", parts["other_bonus"])


def test_the_duels_to_watch_say_that_a_duel_in_play_is_blind(ana, beto, client):
    moves(table(ana, beto), ana, "roll"), moves(table(ana, beto, blind=True), ana, "roll")
    assert words(client.get("/watch/")).count("Blind") == 1
