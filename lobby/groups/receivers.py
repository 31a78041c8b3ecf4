from accounts.signals import access_changed
from duels.signals import annulment_changed, duel_ended
from lobby.groups.services import counting, membership

duel_ended.connect(counting.count_ended_duel)
annulment_changed.connect(counting.follow_annulment)
access_changed.connect(membership.replace_banned_admin)
