from accounts.signals import account_erased
from duels.signals import duel_ended, seat_freed
from lobby.services import departures, invitations

duel_ended.connect(invitations.lapse_notices)
seat_freed.connect(invitations.renew)
account_erased.connect(departures.remove_from_tables)
