"""Duels in any state, made through the services."""

import json
from pathlib import Path

import pytest

from config.web.refusals import Refusal
from duels.models import Duel
from duels.models.terms import Terms
from duels.rules.moves import parse_move
from duels.rules.scoring import BOXES
from duels.selectors.duels import load
from duels.services.play import play
from lobby.services.tables import join, open_table

EXAMPLE_PATH = Path(__file__).parent.parent / "data/example-record.json"
EXAMPLE = json.loads(EXAMPLE_PATH.read_text())
# On the example's seed these make 328 and 300.
WINNING, LOSING = (seat["moves"] for seat in EXAMPLE["seats"])
# Legal on any seed.
PLAIN = [move for box in BOXES for move in ("roll", f"score {box}")]


def table(host, guest=None, **terms):
    duel = open_table(host, Terms(**terms))
    Duel.objects.filter(pk=duel.pk).update(seed=EXAMPLE["seed"])
    return join(duel, guest) if guest else load(duel.pk)


def moves(duel, player, *texts):
    duel = load(duel.pk)
    for text in texts:
        duel = play(duel, player.pk, parse_move(text))
    return duel


def finished(winner, loser, **terms):
    duel = table(winner, loser, **terms)
    moves(duel, winner, *WINNING)
    return moves(duel, loser, *LOSING)


def quick_win(winner, loser, **terms):
    duel = table(winner, loser, **terms)
    moves(duel, winner, "roll", "score chance", "close")
    return moves(duel, loser, "roll", "close")


def refused(code):
    return pytest.raises(Refusal, check=lambda refusal: refusal.code == code)
