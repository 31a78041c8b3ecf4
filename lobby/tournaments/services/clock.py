"""The job that records results and starts rounds. Any number of processes may run it at once."""

import logging
from datetime import datetime

from django import db
from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone

from config.db.transactions import retried_transaction
from duels.models import LIVE, Duel
from duels.services.outages import Outage, now_for_deadlines
from lobby.tournaments.models import TAKES_PART, UNFINISHED, Entrant, Pairing, Phase, Tournament
from lobby.tournaments.rules.timing import BREAK, WAIT_FOR_PLAYERS
from lobby.tournaments.services import rounds, sanctions
from lobby.tournaments.services.locks import lock_tournament

logger = logging.getLogger(__name__)


def backlog() -> list[int]:
    """The ids of the tournaments that the job has work for."""
    ended = Pairing.objects.filter(is_noted=False).exclude(duel__status__in=LIVE).values_list("tournament", flat=True)
    stale = Tournament.objects.filter(is_stale=True).order_by("pk").values_list("pk", flat=True)
    return sorted({*_due(), *ended, *stale})


def _due() -> list[int]:
    unfinished = Tournament.objects.filter(status__in=UNFINISHED)
    if not unfinished.exists():  # This runs every second, and the query below takes far longer to build.
        return []
    is_time = Q(due_at__lte=timezone.now(), is_held=False)
    is_orphaned = Q(status=Phase.OPEN, organiser__deleted_at__isnull=False)
    organiser_is_gone = is_orphaned | Q(status=Phase.RUNNING, is_held=True, organiser__is_active=False)
    return list(
        unfinished.filter(is_time | organiser_is_gone | _has_enough_players_again()).values_list("pk", flat=True)
    )


def _has_enough_players_again() -> Q:
    active = Entrant.objects.filter(TAKES_PART, tournament=OuterRef("pk"), is_paused=False)
    return Q(is_short=True) & Q(Exists(active[1:]))


def advance_tournaments() -> None:
    for tournament_id in backlog():
        try:
            now = now_for_deadlines()
            record_results(tournament_id, now)
            _act_on_time(tournament_id, now)
        except db.OperationalError:
            raise
        except Exception:  # One damaged tournament must not stop the others.
            logger.exception("Tournament %s could not go on", tournament_id)


@retried_transaction
def record_results(tournament_id: int, now: datetime) -> None:
    """This is a transaction of its own, because pairing must lock its players before it writes anything."""
    tournament = lock_tournament(tournament_id)
    rounds.record_results(tournament, now)
    if tournament.is_stale:
        sanctions.apply_pending(tournament, now)


@retried_transaction
def _act_on_time(tournament_id: int, now: datetime) -> None:
    tournament = lock_tournament(tournament_id)
    if tournament.is_over:
        return
    if tournament.lacks_its_organiser:
        sanctions.handle_missing_organiser(tournament, now)
    elif not tournament.organiser.is_active and tournament.is_held:
        release(tournament, now)
    elif tournament.is_short and Tournament.objects.filter(_has_enough_players_again(), pk=tournament.pk).exists():
        tournament.update(is_short=False, due_at=now + BREAK)
    elif tournament.due_at and tournament.due_at <= now and not tournament.is_held:
        if len(players := rounds.lock_active_players(tournament)) >= 2:
            rounds.begin(tournament, players)
        elif tournament.is_short:
            rounds.finish(tournament, now)
        else:
            tournament.update(is_short=True, due_at=now + WAIT_FOR_PLAYERS)


def release(tournament: Tournament, now: datetime) -> None:
    """Lifts the organiser's hold. A waiting round starts only after a full break, so that nobody is surprised."""
    tournament.update(is_held=False, is_short=False, due_at=tournament.due_at and now + BREAK)


def give_time_back(outage: Outage, **signal: object) -> None:
    """Postpones due rounds by the outage. A set start time stays or, if it has passed, gets one more break."""
    waiting = Tournament.objects.filter(status__in=UNFINISHED).exclude(due_at=None)
    waiting.filter(Q(starts_at=None) | ~Q(due_at=F("starts_at"))).update(due_at=outage.moved("due_at"))
    back_at = outage.last_alive + outage.gap
    waiting.filter(due_at=F("starts_at"), due_at__lte=back_at).update(due_at=back_at + BREAK)


def schedule_recount(duel: Duel, **signal: object) -> None:
    """Makes the job record this duel's result again, which updates the final places."""
    Pairing.objects.filter(duel=duel).update(is_noted=False)
