"""What a moderator can do to a tournament. The caller saves the audit entry in the same transaction."""

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.notices.inbox import notify
from config.web.refusals import Refusal
from lobby.tournaments import notices
from lobby.tournaments.services import rounds
from lobby.tournaments.services.locks import lock_tournament


def rename(tournament_id: int, name: str, reason: str) -> str:
    """Returns the former name."""
    tournament = lock_tournament(tournament_id)
    if (former := tournament.name) == name:
        raise Refusal("done_already", _("That has been done already."))
    tournament.update(name=name)
    notify(tournament.organiser_id, notices.RETITLED, tournament=tournament.pk, reason=reason)
    return former


def cancel(tournament_id: int, reason: str) -> None:
    """A cancelled tournament pairs no more rounds, gives no places, and is left out of every list."""
    tournament = lock_tournament(tournament_id)
    if tournament.cancelled:
        raise Refusal("done_already", _("That has been done already."))
    rounds.call_off(tournament, timezone.now(), notices.CANCELLED, reason=reason)
