"""A made-up tournament that is over, and one that is open."""

from dataclasses import asdict
from random import Random

from django.utils import timezone

from accounts.models import User
from duels.models import Duel, Status
from duels.models.seats import SEPARATOR
from duels.models.terms import Terms
from duels.ratings.statistics import add_to_tally
from duels.reviews import solution
from duels.reviews.cards import review_backlog
from duels.services.results import result_of
from duels.solver.bots import play_cards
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
        row.duel, row.is_noted = _duel(host_id, guest_id, rng) if guest_id else None, True
        row.save()
    review_backlog()


def _duel(host_id: int, guest_id: int, rng: Random) -> Duel:
    times = dict.fromkeys(("paired_at", "ended_at", "host_done_at", "guest_done_at"), timezone.now())
    duel = Duel(kind=TOURNAMENT.name, status=Status.FINISHED, rated=False, host_id=host_id, guest_id=guest_id, **times)
    for seat in duel.seats:
        moves = play_cards(solution.values(), duel.rules, [duel.seed_bytes], rng.uniform(1, 5), rng)[0]
        seat.notation = SEPARATOR.join(map(str, moves))
    duel.save(force_insert=True)
    for result in (result_of(seat, None) for seat in duel.seats):
        result.save()
        add_to_tally(result)
    return duel
