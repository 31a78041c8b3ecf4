from django.contrib.admin.models import LogEntry

from accounts.features import Slot
from accounts.models import NoticeKind, Report, Suspicion
from accounts.player_data import PlayerData
from accounts.sanctions import OpenToTheShutOut
from config.moderation import notices
from config.moderation.evidence import erase_from_reports

_REPORT = ["made_at", "player__username", "duel_id", "tournament_id", "reason", "details"]

WIRING = [
    *NoticeKind.all_in(notices),
    PlayerData(Report, "reports", lambda player: list(player.reports.values(*_REPORT)), erase_from_reports),
    PlayerData(Suspicion, neither_because="It holds no name, and is for moderators, even after the player has gone."),
    PlayerData(LogEntry, neither_because="The admin edits no row, so Django logs nothing."),
    *map(OpenToTheShutOut, ["manifest", "service_worker", "offline"]),  # which a browser fetches by itself
    Slot("second_factor.buttons", "moderation/admin_link.html"),
    Slot("profile.buttons", "moderation/report_player.html"),
    Slot("card.buttons", "moderation/report_card.html"),
    Slot("table.actions", "moderation/report_duel.html"),
    Slot("tournament.links", "moderation/report_tournament.html"),
]
