"""What a suspension, a ban or a deletion does to tournaments, and what lifting a sanction does."""

from datetime import datetime

from django.utils import timezone

from accounts.models import User
from accounts.players.sanctions import is_banned
from lobby.tournaments import notices
from lobby.tournaments.models import Entrant, Phase, Tournament
from lobby.tournaments.services import places, rounds


def note_access(player: User) -> None:
    """The player is locked already, and a tournament's turn comes before that lock. So the job does the rest."""
    joined = Entrant.objects.filter(player=player).values_list("tournament", flat=True)
    organised = Tournament.objects.filter(organiser=player)
    Tournament.objects.filter(pk__in=joined.union(organised.values_list("pk", flat=True))).update(is_stale=True)
    if player.is_active:  # A start that passed while they were shut out must not happen the moment they are back.
        organised.filter(status=Phase.OPEN, starts_at__lte=timezone.now()).update(due_at=None, is_short=False)


def apply_pending(tournament: Tournament, now: datetime) -> None:
    """For a tournament that `note_access` has marked."""
    tournament.update(is_stale=False)  # before reading, so that no later sanction is missed
    tournament.refresh_from_db()
    if tournament.called_off_by_ban and not (tournament.organiser.deleted_at or is_banned(tournament.organiser_id)):
        _bring_back(tournament, now)
    if tournament.lacks_its_organiser:
        go_without_organiser(tournament, now)
    places.count_again(tournament)


def go_without_organiser(tournament: Tournament, now: datetime) -> None:
    """For one that has not begun. A deletion or a ban calls it off, and a suspension only holds it."""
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
    rounds.tell_everybody(tournament, notices.BROUGHT_BACK)
