from datetime import timedelta

import pytest
from django.utils import timezone
from django.utils.html import strip_tags

from config.web import limits
from duels.models import Duel, RatingChange, Status
from duels.models.terms import Clock
from duels.rules.moves import parse_move
from duels.selectors.duels import load
from duels.services.bots import BOTS
from duels.services.play import leave
from duels.services.rulings import set_annulled
from lobby.services.bots import hand_over_seat, start
from lobby.services.invitations import invite
from tests.support.duels import EXAMPLE, PLAIN, WINNING, moves, refused, table
from tests.support.players import client_of, strength_of

pytestmark = pytest.mark.scaled

PIP = BOTS["pip"]


def test_one_click_starts_an_unrated_duel_on_the_long_clock_and_a_second_starts_no_other(ana):
    for _ in range(2):
        client_of(ana).post("/bots/pip/")
    duel = Duel.objects.get()
    assert (duel.rated, duel.clock, duel.guest.is_bot, duel.seats[1].card.done) == (False, Clock.LONG, True, True)


def test_beating_a_bot_again_and_again_gains_no_rating(ana, monkeypatch):
    monkeypatch.setattr("duels.services.bots.Bot.play", lambda self, duel: [parse_move(text) for text in PLAIN])
    for _ in range(3):
        duel = moves(hand_over_seat(table(ana), ana, PIP), ana, *WINNING)
        assert duel.results.get(player=ana).outcome == "win"
    assert (strength_of(ana), RatingChange.objects.count()) == (1500, 0)


def test_a_bots_card_shows_round_by_round(ana):
    duel = moves(start(ana, PIP), ana, *PLAIN[:4])
    page = client_of(ana).get(duel.get_absolute_url()).text
    assert page.count('data-state="hidden"') == 11
    assert "Bot Pip in round 2:" in strip_tags(page)
    assert "Bot Pip in round 13:" in strip_tags(
        client_of(ana).get(moves(duel, ana, *PLAIN[4:]).get_absolute_url()).text
    )


def test_the_lobby_shows_whom_i_have_beaten_and_the_result_offers_the_next(ana, beto, monkeypatch):
    def against(key, *played):
        duel = start(ana, BOTS[key])
        Duel.objects.filter(pk=duel.pk).update(seed=EXAMPLE["seed"])
        return moves(duel, ana, *played)

    monkeypatch.setattr("duels.services.bots.Bot.play", lambda self, duel: [parse_move(text) for text in PLAIN])
    won, lost, annulled = against("lola", *WINNING), against("pip", "roll", "close"), against("max", *WINNING)
    set_annulled(annulled, True)
    assert [client_of(each).get("/").context["beaten"] for each in (ana, beto)] == [{"lola"}, set()]
    assert client_of(ana).get("/").text.count("Beaten") == 1
    for duel, words in [(won, "Now try Bot Max"), (lost, "Play Bot Pip again")]:
        assert words in client_of(ana).get(f"/duels/{duel.pk}/rematch/").text


def test_a_rated_table_takes_a_bot_only_before_the_first_roll(ana, beto):
    duel = moves(table(ana), ana, "roll")
    with refused("stays_rated"):
        hand_over_seat(duel, ana, PIP)
    with refused("not_waiting"):
        hand_over_seat(table(ana), beto, PIP)


def test_a_casual_card_in_play_gets_the_long_clock_and_its_invitations_lapse(clock, ana, beto):
    duel = moves(table(ana, rated=False), ana, "roll")
    invite(duel, ana, beto)
    duel = hand_over_seat(load(duel.pk), ana, PIP)
    assert (duel.host_deadline, beto.notices.get().kind) == (timezone.now() + timedelta(days=3), "invitation_lapsed")


def test_a_finished_casual_card_gets_its_result_at_once(ana):
    assert hand_over_seat(moves(table(ana, rated=False), ana, *PLAIN), ana, PIP).results.count() == 2


def test_a_bot_is_never_left_to_host(ana):
    assert leave(start(ana, PIP), ana.pk).status == Status.GONE


def test_bot_duels_are_outside_the_limit_on_cards(ana):
    moves(start(ana, PIP), ana, "roll")
    assert len([table(ana) for _ in range(10)]) == 10
    assert start(ana, PIP).status == Status.PLAYING


def test_duels_against_bots_are_limited_by_the_hour(clock, ana):
    for _ in range(limits.BOT_DUELS.times):
        limits.BOT_DUELS.allows(ana.pk)
    with refused("too_many_bot_duels"):
        start(ana, BOTS["pip"])
