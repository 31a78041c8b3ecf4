from django.contrib.admin.models import LogEntry

from accounts.models import Measure, User
from accounts.models.measures import LONGEST_TITLE, MAX_REASON_LENGTH
from accounts.players.data import PlayerData, without_names_of
from lobby.groups.selectors import groups_ever_joined_by
from lobby.moderation.admin.evidence import reports_about
from lobby.moderation.models import Report, Suspicion

_EXPORTED = ["made_at", "player__username", "duel_id", "tournament_id", "group_id", "reason", "details"]


def _erase_from_reports(player: User) -> None:
    """Reports about the player stay, without the name. Otherwise deleting an account would get rid of them."""
    player.reports.update(details="")
    groups = groups_ever_joined_by(player).values("pk")
    for report in [*reports_about([player.pk]), *Report.objects.filter(group_id__in=groups)]:
        Report.objects.filter(pk=report.pk).update(details=without_names_of(player, report.details))
    for measure in Measure.objects.filter(group_id__in=groups):  # A group may have been named after the player.
        for field, longest in {
            "old_name": LONGEST_TITLE,
            "new_name": LONGEST_TITLE,
            "reason": MAX_REASON_LENGTH,
        }.items():
            setattr(measure, field, without_names_of(player, getattr(measure, field))[:longest])
        measure.save()


PLAYER_DATA = [
    PlayerData(Report, "reports", lambda player: list(player.reports.values(*_EXPORTED)), _erase_from_reports),
    PlayerData(Suspicion, kept_because="It holds no name, and is for moderators, even after the player has gone."),
    PlayerData(LogEntry, kept_because="The admin edits no row, so Django logs nothing."),
]
