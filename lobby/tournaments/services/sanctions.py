"""What a suspension, a ban or a deletion does to tournaments, and what lifting a sanction does."""

from datetime import datetime

from django.utils import timezone

from accounts.models import User
from accounts.players.sanctions import is_banned
from lobby.tournaments import notices
from lobby.tournaments.models import Entrant, Phase, Tournament
from lobby.tournaments.services import places, rounds


def mark_stale(player: User, **signal: object) -> None:
    """Marks the player's tournaments for the job, after the player was shut out or let back in.

    They cannot be updated here: the player is locked already, and a tournament must be locked before its players.
    """
    joined = Entrant.objects.filter(player=player).values_list("tournament", flat=True)
    organised = Tournament.objects.filter(organiser=player)
    Tournament.objects.filter(pk__in=joined.union(organised.values_list("pk", flat=True))).update(is_stale=True)
    if player.is_active:  # A start that passed while they were shut out must not happen the moment they are back.
        organised.filter(status=Phase.OPEN, starts_at__lte=timezone.now()).update(due_at=None, is_short=False)


def apply_pending(tournament: Tournament, now: datetime) -> None:
    """Updates a tournament that `mark_stale` has marked."""
    tournament.update(is_stale=False)  # first, so that a concurrent sanction is not missed
    tournament.refresh_from_db()
    if tournament.called_off_by_ban and not (tournament.organiser.deleted_at or is_banned(tournament.organiser_id)):
        _bring_back(tournament, now)
    if tournament.lacks_its_organiser:
        handle_missing_organiser(tournament, now)
    places.recount(tournament)


def handle_missing_organiser(tournament: Tournament, now: datetime) -> None:
    """Calls off a tournament that has not begun if its organiser is deleted or banned. A suspension delays it."""
    if tournament.organiser.deleted_at:
        rounds.finish(tournament, now)
    elif is_banned(tournament.organiser_id):
        was_held = tournament.is_held
        rounds.finish(tournament, now)
        tournament.update(called_off_by_ban=True, is_held=was_held)
    elif tournament.starts_at and tournament.starts_at <= now:
        tournament.update(due_at=None, is_short=False)  # It now starts when the organiser says so.


def _bring_back(tournament: Tournament, now: datetime) -> None:
    due_at = tournament.starts_at if tournament.starts_at and tournament.starts_at > now else None
    tournament.update(status=Phase.OPEN, cancelled=False, called_off_by_ban=False, ended_at=None, due_at=due_at)
    rounds.notify_everybody(tournament, notices.BROUGHT_BACK)
