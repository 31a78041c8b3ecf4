"""A made-up tournament that is over, and one that is open."""

from dataclasses import asdict
from random import Random

from django.utils import timezone

from accounts.models import User
from duels.management.demo import save_as_played
from duels.models import Duel
from duels.models.terms import Terms
from duels.reviews.cards import review_backlog
from lobby.tournaments.kinds import TOURNAMENT
from lobby.tournaments.models import Entrant, Pairing, Phase, Tournament
from lobby.tournaments.rules import pairing
from lobby.tournaments.selectors.state import read_state
from lobby.tournaments.services.places import store_places

MOST_PLAYERS = 7
ROUNDS = 3


def fill(players: list[User], rng: Random) -> None:
    field = players[:MOST_PLAYERS]
    over = _open("Demo Cup", field, Terms(rated=False))
    while over.round < over.rounds:
        _play_round(over, rng)
    over.update(status=Phase.FINISHED, ended_at=timezone.now())
    store_places(over)
    _open("Demo Club Night", field, Terms(blind=True))


def _open(name: str, field: list[User], terms: Terms) -> Tournament:
    rounds = min(ROUNDS, pairing.most_rounds(len(field)))
    tournament = Tournament.objects.create(name=name, organiser=field[0], rounds=rounds, chosen_terms=asdict(terms))
    Entrant.objects.bulk_create(Entrant(tournament=tournament, player=player) for player in field)
    return tournament


def _play_round(tournament: Tournament, rng: Random) -> None:
    state = read_state(tournament)
    pairs = pairing.pair(state.contenders, state.pairs, rng)
    tournament.update(round=tournament.round + 1)
    for board, (host_id, guest_id) in enumerate(pairs, 1):
        row = Pairing(tournament=tournament, round=tournament.round, board=board, host_id=host_id, guest_id=guest_id)
        if guest_id:
            duel = Duel(kind=TOURNAMENT.name, host_id=host_id, guest_id=guest_id)
            row.duel = save_as_played(duel, timezone.now(), rng)
        row.is_noted = True
        row.save()
    review_backlog()
