from accounts.features import Slot, When
from accounts.live.chores import Chore
from accounts.live.database import slow_chores
from accounts.player_data import PlayerData
from accounts.sanctions import access_changed
from duels.services.changes import duel_ended
from duels.services.rulings import annulment_changed
from lobby.daily import kinds, notices, ranking, selectors, services
from lobby.daily.models import Entry

WIRING = [
    kinds.DAILY,
    kinds.PRACTICE,
    notices.TIME_UP,
    Chore(ranking.catch_up, 1, slow_chores),
    When(duel_ended, services.note_the_end),
    When(annulment_changed, ranking.look_again_at_duel),
    When(access_changed, ranking.look_again_at_player),
    # An entry holds no name, and keeps its duel sealed, so it stays and only leaves the ranking.
    PlayerData(Entry, "daily_cards", selectors.export_entries, ranking.look_again_at_player),
    Slot("site.links", "daily/slots/link.html"),
    Slot("lobby.lead", "daily/slots/lobby.html"),
    Slot("table.sealed", "daily/slots/sealed.html"),
    Slot("profile.figures", "daily/slots/profile.html"),
    Slot("rules.sections", "daily/slots/rules.html"),
    Slot("fairness.sections", "daily/slots/fairness.html"),
]
