"""Starting and ending a round. Each happens in one transaction, so a crash leaves nothing half done."""

from dataclasses import replace
from datetime import datetime
from random import SystemRandom

from django.db.models import Q

from accounts.models import User, lock
from accounts.notices.inbox import notify, retract
from config.web.refusals import why_not
from duels.models import LIVE, Duel, Seat, Status
from duels.notices import VOID
from duels.services.seating import seat_both
from lobby.admission.checks import check_rated_pair_limit
from lobby.tournaments import notices
from lobby.tournaments.kinds import TOURNAMENT, wins_by_forfeit
from lobby.tournaments.models import Pairing, Phase, Tournament
from lobby.tournaments.rules import pairing
from lobby.tournaments.rules.timing import BREAK
from lobby.tournaments.selectors.state import read_state
from lobby.tournaments.services import places


def lock_active_players(tournament: Tournament) -> dict[int, User]:
    """Locks the players who would be paired now, and returns them by id."""
    willing = tournament.entrants.filter(is_paused=False, is_removed=False).values_list("player", flat=True)
    return {player.pk: player for player in lock(*willing) if player.is_active}


def begin(tournament: Tournament, players: dict[int, User]) -> None:
    state, rng = read_state(tournament), SystemRandom()
    if tournament.status == Phase.OPEN:
        rounds = min(tournament.rounds, pairing.most_rounds(len(players)))
        tournament.update(status=Phase.RUNNING, rounds=rounds, draw=pairing.draw_schedule(players, rounds, rng))
    field = [each for each in state.contenders if each.id in players]
    pairs = pairing.pair(field, state.pairs, rng, tournament.draw)
    tournament.update(round=tournament.round + 1, due_at=None, is_short=False, is_held=False)
    Pairing.objects.bulk_create(
        _seat(tournament, board, players[host], players[guest] if guest else None)
        for board, (host, guest) in enumerate(pairs, 1)
    )


def _seat(tournament: Tournament, board: int, host: User, guest: User | None) -> Pairing:
    row = Pairing(
        tournament=tournament, round=tournament.round, board=board, host=host, guest=guest, is_noted=not guest
    )
    about, terms = {"tournament": tournament.pk, "round": tournament.round}, tournament.terms
    if guest is None:
        notify(host.pk, notices.BYE, None, "", **about)
        return row
    if why_not(check_rated_pair_limit, host, guest, terms):
        terms = replace(terms, rated=False)
    row.duel = duel = seat_both(host, guest, terms, TOURNAMENT)
    for player, opponent in ((host, guest), (guest, host)):
        notify(player.pk, notices.PAIRED, opponent.pk, duel.pk, clock=terms.clock, **about)
    return row


def record_forfeits(duel: Duel, **signal: object) -> None:
    """Stores who forfeited, by not rolling or by being shut out. It cannot wait, because a sanction may be lifted."""
    if duel.kind != TOURNAMENT.name or duel.status != Status.VOID or duel.called_off:
        return
    players = [seat.player for seat in duel.seats if seat.player]
    if forfeits := list(duel.barred) or [each.pk for each in players if not (each.is_active or each.deleted_at)]:
        Pairing.objects.filter(duel=duel).update(forfeits=forfeits)


def record_results(tournament: Tournament, now: datetime) -> None:
    """Records the duels that have ended. After a round's last duel, it starts the break or ends the tournament."""
    ended = list(tournament.pairings.filter(is_noted=False).exclude(duel__status__in=LIVE).values_list("pk", flat=True))
    if not ended:
        return
    Pairing.objects.filter(pk__in=ended).update(is_noted=True)  # first, so that a concurrent annulment is not missed
    for row in Pairing.objects.filter(pk__in=ended).select_related("duel"):
        _record_result(tournament, row)
    if tournament.is_over:
        places.recount(tournament)
    elif tournament.has_a_round_in_play and not tournament.pairings.filter(is_noted=False).exists():
        if tournament.has_rounds_to_pair:
            tournament.update(due_at=now + BREAK)
        else:
            finish(tournament, now)


def _record_result(tournament: Tournament, row: Pairing) -> None:
    assert row.duel
    for player_id in row.duel.player_ids:
        retract(player_id, notices.PAIRED, row.duel.pk)
    if not (forfeits := row.forfeits):
        return
    if tournament.cancelled:
        for player_id in row.duel.player_ids:
            notify(player_id, VOID, duel_id=row.duel.pk)
        return
    tournament.entrants.filter(player__in=forfeits).update(is_paused=True)
    for seat in row.duel.seats:
        assert seat.player_id
        kind = _forfeit_notice(tournament, seat, forfeits)
        notify(seat.player_id, kind, seat.other.player_id, row.duel.pk, tournament=tournament.pk, round=row.round)


def _forfeit_notice(tournament: Tournament, seat: Seat, forfeits: list[int]) -> str:
    if seat.player_id not in forfeits:
        return notices.FORFEIT_WON if wins_by_forfeit(seat, forfeits) else notices.FORFEIT_NOT_WON
    if tournament.entrants.filter(player=seat.player_id, is_removed=True).exists():
        return notices.FORFEITED_AND_REMOVED
    return notices.FORFEITED if tournament.has_rounds_to_pair else notices.FORFEITED_THE_LAST


def finish(tournament: Tournament, now: datetime) -> None:
    """Ends the tournament with the rounds played so far, or calls it off if there were none."""
    if not tournament.round:
        call_off(tournament, now, notices.CALLED_OFF)
        return
    _close(tournament, now, rounds=tournament.round)
    places.award(tournament)


def call_off(tournament: Tournament, now: datetime, notice: str, **details: str) -> None:
    """Cancels the tournament. Duels that are in play go on as ordinary duels."""
    _close(tournament, now, cancelled=True)
    notify_everybody(tournament, notice, **details)
    tournament.entrants.update(place=None)


def notify_everybody(tournament: Tournament, notice: str, **details: str) -> None:
    """Notifies the organiser and the players. A removed player is notified only if they have a final place."""
    entrants = tournament.entrants.filter(Q(is_removed=False) | ~Q(place=None)).values_list("player", flat=True)
    for player_id in sorted({*entrants, tournament.organiser_id}):
        notify(player_id, notice, None, "", tournament=tournament.pk, **details)


def _close(tournament: Tournament, now: datetime, **values: object) -> None:
    ended_at = tournament.ended_at or now
    tournament.update(status=Phase.FINISHED, ended_at=ended_at, due_at=None, is_short=False, is_held=False, **values)
