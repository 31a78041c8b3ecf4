"""Duels on one device. A test client stands for the device."""

from duels.models import Duel
from duels.selectors.duels import load
from tests.support.duels import EXAMPLE, LOSING, WINNING, moves


def duel_behind(response):
    """The duel that a response leads to, given the example's dice."""
    duel_id = response.url.split("/")[-2]
    Duel.objects.filter(pk=duel_id).update(seed=EXAMPLE["seed"])
    return load(duel_id)


def started(client, first="Zoe", second="Yago"):
    return duel_behind(client.post("/local/", {"first": first, "second": second}))


def at_the_curtain(client, *names, card=WINNING):
    duel = started(client, *names)
    return moves(duel, duel.host, *card)


def passed(client, duel):
    client.post(f"/duels/{duel.pk}/pass/")
    return load(duel.pk)


def play_out(client, duel, first_card=WINNING, second_card=LOSING):
    """By default the first player wins, by 328 to 300."""
    return moves(passed(client, moves(duel, duel.host, *first_card)), duel.guest, *second_card)


def played_out(client, *names):
    return play_out(client, started(client, *names))


def again(client, duel):
    return duel_behind(client.post(f"/duels/{duel.pk}/again/"))
