from collections.abc import Iterator

from django.db.models import Q

from accounts.models import User
from accounts.players.data import PlayerData
from config.db.paging import in_batches
from lobby.models import Challenge, Invitation


def _export_invitations(player: User) -> list[dict[str, str]]:
    invitations = Invitation.objects.filter(Q(host=player) | Q(invitee=player)).select_related("host", "invitee")
    return [
        {"duel_id": each.duel_id, "from": str(each.host), "to": str(each.invitee), "answer": each.answer}
        for each in invitations
    ]


def _export_challenges(player: User) -> Iterator[dict[str, object]]:
    for each in in_batches(
        Challenge.objects.involving(player).select_related("challenger", "opponent").order_by("sent_at")
    ):
        yield {
            "from": str(each.challenger),
            "to": each.opponent and str(each.opponent),
            "by_link": each.is_link,
            "rematch_of": each.rematch_of_id,
            "terms": each.stored_terms,
            "sent_at": each.sent_at,
            "state": each.state,
            "duel_id": each.pk if each.is_accepted else None,
        }


PLAYER_DATA = [
    PlayerData(Invitation, "invitations", _export_invitations, kept_because="It holds no name."),
    PlayerData(
        Challenge,
        "challenges",
        _export_challenges,
        kept_because="It holds no name. `departures` withdraws a pending one, and a job deletes it after 90 days.",
    ),
]
