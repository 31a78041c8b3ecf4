"""Tournaments in any state, made through the services."""

from django.utils import timezone

from duels.models import LIVE, Duel
from duels.models.terms import Terms
from duels.selectors.duels import load
from duels.selectors.viewing import public_name
from lobby.tournaments.models import Tournament
from lobby.tournaments.selectors.state import read_state
from lobby.tournaments.services import entries, organising
from lobby.tournaments.services.clock import advance_tournaments
from tests.support.duels import EXAMPLE, LOSING, WINNING, moves
from tests.support.players import client_of, make_player

SCORING, NOT_SCORING = ["roll", "score chance", "close"], ["roll", "close"]


def opened(players=4, rounds=3, organiser=None, name="Club night", starts_at=None, **terms):
    """`players` is a list, or how many to make."""
    tournament = organising.create(organiser or make_player(), name, rounds, Terms(**terms), starts_at)
    for player in [make_player() for _ in range(players)] if isinstance(players, int) else players:
        entries.join(tournament.pk, player)
    return tournament


def started(*args, **options):
    return start(opened(*args, **options))


def start(tournament):
    organising.start(tournament.pk, tournament.organiser)
    return fresh(tournament)


def fresh(tournament):
    tournament.refresh_from_db()
    return tournament


def advanced(tournament):
    advance_tournaments()
    return fresh(tournament)


def duels_in_play(tournament):
    pairings = tournament.pairings.filter(duel__status__in=LIVE).order_by("round", "board")
    return [load(duel_id) for duel_id in pairings.values_list("duel", flat=True)]


def win(duel, winner=None, in_full=False):
    """The host wins, unless another is named: 328 to 300 `in_full`, and else by the sum of one roll."""
    seat = duel.seat_of(winner.pk) if winner else duel.seats[0]
    if in_full:
        Duel.objects.filter(pk=duel.pk).update(seed=EXAMPLE["seed"])
    moves(duel, seat.player, *(WINNING if in_full else SCORING))
    return moves(duel, seat.other.player, *(LOSING if in_full else NOT_SCORING))


def play_round(tournament, **how):
    for duel in duels_in_play(tournament):
        win(duel, **how)
    return advanced(tournament)


def play_out(tournament, **how):
    while not play_round(tournament, **how).is_over:
        start(tournament)
    return tournament


def end_the_break(tournament):
    assert Tournament.objects.filter(pk=tournament.pk).exclude(due_at=None).update(due_at=timezone.now())


def standing_of(tournament, player):
    return next(each for each in read_state(fresh(tournament)).standings if each.player_id == player.pk)


def marks_of(tournament, player):
    return [score.mark for score in standing_of(tournament, player).scores]


def inbox_of(player):
    return [str(notice) for notice in player.notices.order_by("pk")]


def places_of(tournament):
    """By player. The API, which counts them, and the stored places behind the profiles must agree."""
    rows = client_of(None).get(f"/api/tournaments/{advanced(tournament).pk}/").json()["standings"]
    counted = {each["name"]: each["place"] for each in rows}
    entrants = tournament.entrants.select_related("player")
    places = {each.player: counted.get(public_name(each.player)) for each in entrants}
    assert not tournament.is_over or places == {each.player: each.place for each in entrants}
    return places


def duel_of(tournament, player):
    return next(duel for duel in duels_in_play(tournament) if duel.seat_of(player.pk))


def play_out_in_order(tournament, order, **how):
    """Each player beats all who come later in `order`."""
    while True:
        for duel in duels_in_play(tournament):
            win(duel, min((seat.player for seat in duel.seats), key=order.index), **how)
        if advanced(tournament).is_over:
            return tournament
        start(tournament)
