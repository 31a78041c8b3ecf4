"""Checks every tournament against its duels."""

from collections import Counter
from collections.abc import Iterator

from config.operations import Progress
from duels.models import Duel, Status
from lobby.tournaments.kinds import TOURNAMENT
from lobby.tournaments.models import Pairing, Tournament
from lobby.tournaments.selectors.state import read_state


def findings(on_progress: Progress) -> Iterator[str]:
    for tournament in Tournament.objects.order_by("pk").iterator():
        yield from (f"tournament {tournament.pk}: {fault}" for fault in _check(tournament))
    unpaired = Duel.objects.filter(kind=TOURNAMENT.name).exclude(
        pk__in=Pairing.objects.exclude(duel=None).values("duel")
    )
    for duel_id in unpaired.values_list("pk", flat=True):
        yield f"duel {duel_id}: it is a tournament's, but belongs to no round"


def _check(tournament: Tournament) -> Iterator[str]:
    pairings = list(tournament.pairings.select_related("duel").order_by("round", "board"))
    entrants = set(tournament.entrants.values_list("player", flat=True))
    if {each.round for each in pairings} != set(range(1, tournament.round + 1)) or tournament.round > tournament.rounds:
        yield "its pairings are not those of its rounds"
    seats = Counter((each.round, pk) for each in pairings for pk in each.player_ids)
    for (number, player_id), times in seats.items():
        if times > 1 or player_id not in entrants:
            yield f"round {number} seats player {player_id} twice, or without their having joined"
    for each in pairings:
        if fault := _check_pairing(tournament, each):
            yield f"round {each.round}, board {each.board} {fault}"
    if all(each.is_noted for each in pairings):
        if tournament.has_a_round_in_play:
            yield "it waits for a round that is over"
        if not tournament.is_stale and _has_wrong_places(tournament):  # The job is about to update a stale one.
            yield "its places differ from its results"


def _has_wrong_places(tournament: Tournament) -> bool:
    state = read_state(tournament)
    stored = {player_id: entrant.place for player_id, entrant in state.entrants.items() if entrant.place}
    return stored != (state.places if tournament.has_final_places else {})


def _check_pairing(tournament: Tournament, pairing: Pairing) -> str:
    duel = pairing.duel
    if duel is None:
        return "has two players and no duel" if pairing.guest_id else ""
    if (duel.kind, duel.host_id, duel.guest_id) != (TOURNAMENT.name, pairing.host_id, pairing.guest_id):
        return "has the duel of other players"
    if duel.is_live and (pairing.is_noted or pairing.round < tournament.round):
        return "is counted as over, but its duel is not"
    is_forfeit = duel.status == Status.VOID and not duel.called_off
    fits = set(duel.barred) <= set(pairing.forfeits) <= set(duel.player_ids if is_forfeit else [])
    return "has forfeits that do not fit its duel" if pairing.is_noted and not fits else ""
