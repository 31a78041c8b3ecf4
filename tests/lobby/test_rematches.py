from functools import partial

import pytest

from duels.models import Duel, Status
from lobby.services.rematches import agree, cancel
from tests.support.duels import quick_win, refused, table
from tests.support.races import together


def test_once_both_agree_both_are_seated_with_new_dice_on_the_same_terms(ana, beto):
    duel = quick_win(ana, beto, jokers=0, max_strength=1500)
    assert agree(duel, beto).next_duel is agree(duel, beto).next_duel is None
    new = agree(duel, ana).next_duel
    assert (new.status, new.host, new.guest, new.jokers) == (Status.PLAYING, beto, ana, 0)
    assert new.seed != duel.seed
    assert agree(duel, ana).next_duel == new


def test_a_declined_offer_is_told_and_gone(ana, beto):
    duel = quick_win(ana, beto)
    agree(duel, beto)
    cancel(duel, ana)
    assert beto.notices.latest("pk").kind == "rematch_declined"
    assert agree(duel, ana).next_duel is None


def test_only_the_players_of_a_finished_duel_can_offer(ana, beto, cleo):
    with refused("no_rematch"):
        agree(quick_win(ana, beto), cleo)
    with refused("no_rematch"):
        agree(table(ana, beto), ana)


@pytest.mark.django_db(transaction=True)
def test_two_offers_at_once_make_one_rematch(ana, beto):
    duel = quick_win(ana, beto)
    together(partial(agree, duel, ana), partial(agree, duel, beto))
    assert Duel.objects.filter(status=Status.PLAYING).count() == 1


def test_accepting_a_withdrawn_offer_makes_no_new_one(ana, beto):
    with refused("no_offer"):
        agree(quick_win(ana, beto), ana, accepting=True)


def test_an_offer_cannot_be_accepted_while_its_maker_has_ten_cards(ana, beto):
    duel = quick_win(ana, beto)
    agree(duel, ana)
    for _ in range(10):
        table(ana)
    with refused("opponent_busy"):
        agree(duel, beto)
