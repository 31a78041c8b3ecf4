"""Moves tournaments on with nobody connected. Any number of processes may do so at once."""

import logging
from datetime import datetime

from django import db
from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone

from config.db.transactions import retried_transaction
from duels.models import LIVE, Duel
from duels.services.outages import Outage, service_time
from lobby.tournaments.models import HOLDS_A_PLACE, UNFINISHED, Entrant, Pairing, Phase, Tournament
from lobby.tournaments.rules.timing import BREAK, WAIT_FOR_PLAYERS
from lobby.tournaments.services import rounds, sanctions, turns

logger = logging.getLogger(__name__)


def backlog() -> list[int]:
    """The tournaments that have something due."""
    ended = Pairing.objects.filter(is_noted=False).exclude(duel__status__in=LIVE).values_list("tournament", flat=True)
    stale = Tournament.objects.filter(is_stale=True).order_by("pk").values_list("pk", flat=True)
    return sorted({*_due(), *ended, *stale})


def _due() -> list[int]:
    unfinished = Tournament.objects.filter(status__in=UNFINISHED)
    if not unfinished.exists():  # This runs every second, and the query below takes far longer to build.
        return []
    is_time = Q(due_at__lte=timezone.now(), is_held=False)
    is_orphaned = Q(status=Phase.OPEN, organiser__deleted_at__isnull=False)
    waits_in_vain = is_orphaned | Q(status=Phase.RUNNING, is_held=True, organiser__is_active=False)
    return list(unfinished.filter(is_time | waits_in_vain | _has_found_players()).values_list("pk", flat=True))


def _has_found_players() -> Q:
    active = Entrant.objects.filter(HOLDS_A_PLACE, tournament=OuterRef("pk"), is_paused=False)
    return Q(is_short=True) & Q(Exists(active[1:]))


def advance_tournaments() -> None:
    for tournament_id in backlog():
        try:
            now = service_time()
            note_results(tournament_id, now)
            _act_on_time(tournament_id, now)
        except db.OperationalError:
            raise
        except Exception:  # one damaged tournament must not stop the others
            logger.exception("Tournament %s could not go on", tournament_id)


@retried_transaction
def note_results(tournament_id: int, now: datetime) -> None:
    """A transaction of its own, since pairing must lock its players before it writes anything."""
    tournament = turns.take(tournament_id)
    rounds.note_results(tournament, now)
    if tournament.is_stale:
        sanctions.apply_pending(tournament, now)


@retried_transaction
def _act_on_time(tournament_id: int, now: datetime) -> None:
    tournament = turns.take(tournament_id)
    if tournament.is_over:
        return
    if tournament.lacks_its_organiser:
        sanctions.go_without_organiser(tournament, now)
    elif not tournament.organiser.is_active and tournament.is_held:
        release(tournament, now)
    elif tournament.is_short and Tournament.objects.filter(_has_found_players(), pk=tournament.pk).exists():
        tournament.update(is_short=False, due_at=now + BREAK)
    elif tournament.due_at and tournament.due_at <= now and not tournament.is_held:
        if len(players := rounds.lock_the_field(tournament)) >= 2:
            rounds.begin(tournament, players)
        elif tournament.is_short:
            rounds.finish(tournament, now)
        else:
            tournament.update(is_short=True, due_at=now + WAIT_FOR_PLAYERS)


def release(tournament: Tournament, now: datetime) -> None:
    """A round that was waiting gets a whole break, so that nobody is taken by surprise."""
    tournament.update(is_held=False, is_short=False, due_at=tournament.due_at and now + BREAK)


def give_time_back(outage: Outage) -> None:
    """A set start is an appointment, and stays. One that has passed waits a break, for players to reconnect."""
    waiting = Tournament.objects.filter(status__in=UNFINISHED).exclude(due_at=None)
    waiting.filter(Q(starts_at=None) | ~Q(due_at=F("starts_at"))).update(due_at=outage.moved("due_at"))
    back_at = outage.last_alive + outage.gap
    waiting.filter(due_at=F("starts_at"), due_at__lte=back_at).update(due_at=back_at + BREAK)


def look_again_at(duel: Duel) -> None:
    Pairing.objects.filter(duel=duel).update(is_noted=False)
