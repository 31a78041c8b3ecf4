from django.contrib.admin.models import LogEntry

from accounts.models import User
from accounts.players.data import PlayerData, without_names_of
from lobby.moderation.admin.evidence import reports_about
from lobby.moderation.models import Report, Suspicion

_EXPORTED = ["made_at", "player__username", "duel_id", "tournament_id", "reason", "details"]


def _erase_from_reports(player: User) -> None:
    """Reports about the player stay, without the name. Otherwise deleting an account would get rid of them."""
    player.reports.update(details="")
    for report in reports_about([player.pk]):
        Report.objects.filter(pk=report.pk).update(details=without_names_of(player, report.details))


PLAYER_DATA = [
    PlayerData(Report, "reports", lambda player: list(player.reports.values(*_EXPORTED)), _erase_from_reports),
    PlayerData(Suspicion, kept_because="It holds no name, and is for moderators, even after the player has gone."),
    PlayerData(LogEntry, kept_because="The admin edits no row, so Django logs nothing."),
]
