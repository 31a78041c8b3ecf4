"""Whom a program may play, and on what terms."""

import pytest

from accounts.models import Notice
from accounts.programs import services
from duels.coach.models import StartingCard, Study
from duels.models import Duel, Rating, RatingChange
from duels.models.terms import Clock
from duels.selectors.duels import load
from lobby.models import Challenge
from lobby.moderation.models import Suspicion
from lobby.services import challenges, departures, invitations, rematches
from tests.support import coach
from tests.support.challenges import challenge
from tests.support.duels import LOSING, PLAIN, WINNING, moves, refused, table
from tests.support.players import client_of, make_player
from tests.support.programs import Api, duel_with, make_program, refusal_of


def test_a_sites_bot_accepts_at_once_on_the_programs_rules_and_a_repeat_gets_the_same_duel(api):
    first, again = (
        api.post("challenges/", opponent="bot lola", jokers=0, bonus_from=63, clock=300).json() for _ in range(2)
    )
    duel = Duel.objects.get()
    assert (first["state"], first["duel"], first["opponent"], again) == ("accepted", duel.pk, "Bot Lola", first)
    assert (duel.jokers, duel.bonus_from, duel.clock, duel.rated) == (0, 63, Clock.LONG, False)
    assert api.get(f"challenges/{first['id']}/").json() == first


def test_a_person_is_asked_and_the_answer_gives_the_duel(api, beto):
    sent, again = (api.post("challenges/", opponent="beto", blind=True).json() for _ in range(2))
    assert (sent["state"], sent["duel"], sent["terms"]["rated"], again) == ("pending", None, False, sent)
    assert (sent["challenger_is_bot"], sent["opponent_is_bot"]) == (True, False)
    assert str(Notice.objects.get(player=beto)) == "Robi (BOT) challenges you to a duel."
    client_of(beto).post(f"/challenges/{sent['id']}/accept/")
    duel_id = api.get(f"challenges/{sent['id']}/").json()["duel"]
    assert api.get(f"duels/{duel_id}/").json()["terms"]["blind"]


@pytest.mark.parametrize(("answer", "state"), [("accept", "accepted"), ("decline", "declined")])
def test_a_program_answers_a_challenge_and_may_repeat_that(api, robi, beto, answer, state):
    sent = challenge(beto, robi)
    assert [api.post(f"challenges/{sent.pk}/{answer}/").json()["state"] for _ in range(2)] == [state, state]
    assert Duel.objects.count() == (answer == "accept")


def test_a_program_withdraws_its_own_challenge_and_cannot_accept_it(api, beto):
    sent = api.post("challenges/", opponent="Beto").json()["id"]
    assert refusal_of(api.post(f"challenges/{sent}/accept/")) == (409, "yourself")
    assert api.post(f"challenges/{sent}/decline/").json()["state"] == "withdrawn"


def test_a_link_and_the_owners_challenges_are_not_the_programs(api, ana, beto, robi):
    for other in (challenge(beto), challenge(beto, ana)):
        assert refusal_of(api.post(f"challenges/{other.pk}/accept/")) == (404, "not_found")
        with refused("not_yours"):
            challenges.accept(other, robi)


@pytest.mark.parametrize(
    ("body", "refusal"),
    [
        ({"opponent": "nobody"}, (404, "not_found")),
        ({"opponent": "a\0b"}, (404, "not_found")),
        ({"opponent": "Robi"}, (409, "yourself")),
        ({"opponent": "Ana", "rated": True}, (409, "casual_only")),
        ({"opponent": "Ana", "clock": 7}, (400, "bad_request")),
        ({"opponent": "Ana", "jokers": False}, (400, "bad_request")),
    ],
)
@pytest.mark.scaled
def test_a_bad_challenge_is_refused(api, body, refusal):
    assert (refusal_of(api.post("challenges/", **body)), Challenge.objects.count()) == (refusal, 0)


def test_a_person_cannot_make_it_rated_by_a_form_or_by_a_rematch(robi, beto):
    client_of(beto).post("/players/Robi/challenge/send/", {"rated": "True"})
    duel = load(challenges.accept(Challenge.objects.get(), robi).pk)
    moves(moves(duel, beto, *PLAIN), robi, *PLAIN)
    assert (duel.rated, rematches.offer(load(duel.pk), beto).terms.rated) == (False, False)


def test_a_program_is_invited_to_no_table(robi, beto):
    with refused("program"):
        invitations.invite(table(beto, rated=False), beto, robi)


def test_its_duels_set_no_strength_and_it_is_neither_checked_nor_coached(robi, beto):
    for _ in range(3):
        moves(moves(duel_with(beto, robi), robi, *coach.perfect()), beto, *WINNING)
    coach.against_a_bot(robi, LOSING)
    coach.catch_up()
    assert [model.objects.count() for model in (StartingCard, RatingChange, Suspicion)] == [0, 0, 0]
    assert set(Rating.objects.values_list("mu", flat=True)) == {1500}
    assert set(Study.objects.values_list("player", flat=True)) == {beto.pk}


@pytest.mark.parametrize("block", ["Beto blocks Ana", "Ana blocks Beto", "Beto blocks Robi"])
def test_a_block_covers_the_program_and_ends_its_challenges(ana, beto, robi, api, block):
    players, betos = {"Ana": ana, "Beto": beto, "Robi": robi}, make_program(owner=beto)
    pending = [challenge(robi, beto), challenge(betos, robi), challenge(make_program(owner=ana), beto)]
    departures.block(*(players[name] for name in block.split()[::2]))
    assert [Challenge.objects.get(pk=each.pk).state for each in pending] == ["withdrawn"] * 3
    for opponent in (beto, betos):
        assert refusal_of(api.post("challenges/", opponent=opponent.username)) == (403, "unavailable_player")
        with refused("unavailable_player"):
            challenge(opponent, robi)
    assert challenge(robi, make_player()).is_pending


def test_a_closed_program_takes_only_the_challenges_of_its_owner_and_their_programs(ana, beto, robi):
    client_of(ana).post(f"/account/programs/{robi.pk}/challenges/")
    with refused("takes_no_challenges"):
        challenge(beto, robi)
    assert [challenge(each, robi).is_pending for each in (ana, make_program(owner=ana))] == [True, True]
    client_of(ana).post(f"/account/programs/{robi.pk}/challenges/", {"open": ""})
    assert challenge(beto, robi).is_pending


@pytest.mark.usefixtures("clock")
@pytest.mark.thorough
def test_an_owners_programs_together_pester_no_more_than_one_person_can(ana, beto, robi):
    sibling = make_program(owner=ana)
    for program in [robi, sibling] * 30:
        challenge(program, make_player())
    services.delete(sibling)
    over = Api(make_program(owner=ana)).post("challenges/", opponent="Beto")
    assert (refusal_of(over), 0 < int(over["Retry-After"]) <= 3600) == ((429, "too_many_invitations"), True)
    assert [challenge(ana, beto).is_pending, challenge(robi, make_program()).is_pending] == [True, True]


def test_programs_stop_asking_a_person_who_has_left_five_unaccepted_until_the_next_day(clock, ana, beto, robi, api):
    duel_with(robi, beto)
    sibling = make_program(owner=ana)
    for program, ended_by in [(robi, robi), *[(robi, beto), (sibling, beto)] * 2]:
        challenges.cancel(challenge(program, beto), ended_by)
    assert refusal_of(api.post("challenges/", opponent="Beto")) == (409, "too_many_unaccepted")
    assert duel_with(beto, robi).is_live
    clock.run(hours=24)
    assert challenge(robi, beto).is_pending


def test_the_limit_on_unfinished_cards_leaves_a_challenge_pending(api, robi, beto):
    waiting = challenge(beto, robi)
    for _ in range(10):
        duel_with(make_player(), robi)
    assert refusal_of(api.post(f"challenges/{waiting.pk}/accept/")) == (409, "too_many_cards")
    assert api.get(f"challenges/{waiting.pk}/").json()["state"] == "pending"


def test_a_challenger_whose_program_opponent_was_quicker_than_their_browser_goes_to_the_duel(robi, beto):
    sent = challenges.accept(challenge(beto, robi), robi)
    assert client_of(beto).get(sent.get_absolute_url()).url == f"/duels/{sent.pk}/"
    assert client_of(beto).get(sent.get_absolute_url()).status_code == 200  # Back must not lead forward again.
