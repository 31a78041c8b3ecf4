from accounts.signals import access_changed
from duels.signals import annulment_changed, duel_ended
from lobby.daily import ranking, services

duel_ended.connect(services.record_end)
annulment_changed.connect(ranking.mark_duel_stale)
access_changed.connect(ranking.mark_player_stale)
