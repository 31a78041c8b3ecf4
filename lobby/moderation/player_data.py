from django.contrib.admin.models import LogEntry
from django.db.models import Exists, F, OuterRef, Q

from accounts.models import Measure, User
from accounts.models.measures import LONGEST_TITLE, MAX_REASON_LENGTH
from accounts.players.data import PlayerData, without_names_of
from lobby.groups.models import Group
from lobby.groups.selectors import groups_ever_joined_by
from lobby.moderation.admin.evidence import reports_about
from lobby.moderation.models import Appeal, Refund, Report, Suspicion

_EXPORTED = ["made_at", "player__username", "duel_id", "tournament_id", "group_id", "reason", "details"]


def _erase_from_reports(player: User) -> None:
    """Reports about the player stay, without the name. Otherwise deleting an account would get rid of them."""
    player.reports.update(details="")
    if player.is_program:
        Report.objects.filter(player=player).update(reported_name="")
    # A deleted group has no list of members any more, so it may have been theirs.
    of_a_deleted_group = Q(group_id__isnull=False) & ~Exists(Group.objects.filter(pk=OuterRef("group_id")))
    of_their_groups = Q(group_id__in=groups_ever_joined_by(player).values("pk")) | of_a_deleted_group
    for report in [*reports_about([player.pk]), *Report.objects.filter(of_their_groups)]:
        details, name = (without_names_of(player, text) for text in (report.details, report.reported_name))
        Report.objects.filter(pk=report.pk).update(details=details, reported_name=name[:LONGEST_TITLE])
    for measure in Measure.objects.filter(of_their_groups):  # A group may have been named after the player.
        for field, longest in {
            "old_name": LONGEST_TITLE,
            "new_name": LONGEST_TITLE,
            "reason": MAX_REASON_LENGTH,
        }.items():
            setattr(measure, field, without_names_of(player, getattr(measure, field))[:longest])
        measure.save()


def _export_appeals(player: User) -> list[object]:
    return list(player.appeals.order_by("pk").values("made_at", "text", answer=F("handled_with__reason")))


PLAYER_DATA = [
    PlayerData(Appeal, "appeals", _export_appeals, lambda player: player.appeals.all().delete()),
    PlayerData(Refund, kept_because="It only lists duels. What came of it is in the ledger."),
    PlayerData(
        Report,
        "reports",
        lambda player: list(player.reports.values(*_EXPORTED)),
        _erase_from_reports,
        waits_for_the_owner=True,
    ),
    PlayerData(Suspicion, kept_because="It holds no name, and is for moderators, even after the player has gone."),
    PlayerData(LogEntry, kept_because="The admin edits no row, so Django logs nothing."),
]
