from accounts.signals import access_changed
from duels.signals import annulment_changed, duel_ended, outage_given_back
from lobby.tournaments.services import clock, rounds, sanctions

duel_ended.connect(rounds.record_forfeits)
outage_given_back.connect(clock.give_time_back)
annulment_changed.connect(clock.schedule_recount)
access_changed.connect(sanctions.mark_stale)
