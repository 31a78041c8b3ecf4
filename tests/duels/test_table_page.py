"""What the table says at a glance."""

import re

import pytest
from django.utils.html import strip_tags

from accounts.players.data import erase
from duels.services.play import leave, withdraw
from tests.support.duels import LOSING, WINNING, finished, moves, table
from tests.support.players import client_of


def part(player, duel, name):
    html = client_of(player).get(duel.get_absolute_url()).context["parts"][name]
    return " ".join(strip_tags(html).split())


def first_rounds(played, count):
    return played[: [number for number, move in enumerate(played, 1) if move.startswith("score")][count - 1]]


def test_everybody_reads_who_leads_over_the_rounds_that_both_have_played(ana, beto):
    duel = moves(table(ana, beto), ana, *WINNING)
    assert part(ana, duel, "lead") == ""
    moves(duel, beto, *first_rounds(LOSING, 1))
    assert [part(each, duel, "lead") for each in (ana, beto, None)] == [
        f"{words} by 6 points after 1 round" for words in ("You lead", "You trail", "Ana leads")
    ]


def test_the_bonus_shows_its_progress_and_pace(ana):
    duel = table(ana)
    assert part(ana, duel, "own_bonus") == "0/64"
    moves(duel, ana, *first_rounds(WINNING, 2))
    assert part(ana, duel, "own_bonus") == "9/64 behind -1"
    moves(duel, ana, *first_rounds(WINNING, 10)[len(first_rounds(WINNING, 2)) :])
    assert part(ana, duel, "own_bonus") == "57/64 on pace +11"


@pytest.mark.parametrize("why", ["gave up", "ran out of time", "card closed early"])
def test_the_result_says_why_a_card_closed(clock, ana, beto, why):
    duel = moves(moves(table(ana, beto), ana, *WINNING), beto, "roll")
    if why == "gave up":
        moves(duel, beto, "close")
    elif why == "ran out of time":
        clock.run(minutes=16)
    else:
        erase(beto)
        withdraw(beto.pk)
    assert why in part(ana, duel, "result")


def test_only_the_player_who_gave_up_reads_that_they_did(ana, beto):
    duel = moves(table(ana, beto), ana, "roll", "close")
    assert ["You gave up" in part(each, duel, "prompt") for each in (ana, beto, None)] == [True, False, False]


def test_a_guest_who_becomes_the_host_brings_the_reason_along_and_leaves_none_behind(ana, beto):
    duel = leave(moves(table(ana, beto), beto, "roll", "close"), ana.pk)
    assert [seat.closing for seat in duel.seats] == ["gave_up", ""]


def test_reactions_are_offered_only_where_somebody_can_read_them(ana, beto):
    duel = finished(ana, beto)

    def offered(player):
        return len(re.findall('id="react-', client_of(player).get(duel.get_absolute_url()).text))

    assert (offered(ana), offered(None)) == (5, 0)
    erase(beto)
    assert offered(ana) == 0
