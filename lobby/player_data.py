from django.db.models import Q

from accounts.models import User
from accounts.players.data import PlayerData
from lobby.models import Invitation, Rematch


def _export_invitations(player: User) -> list[dict[str, str]]:
    invitations = Invitation.objects.filter(Q(host=player) | Q(invitee=player)).select_related("host", "invitee")
    return [
        {"duel_id": each.duel_id, "from": str(each.host), "to": str(each.invitee), "answer": each.answer}
        for each in invitations
    ]


PLAYER_DATA = [
    PlayerData(Invitation, "invitations", _export_invitations, kept_because="It holds no name."),
    PlayerData(Rematch, kept_because="It only links two duels. `departures` drops an open offer."),
]
