from django.utils.translation import gettext_lazy as _

from accounts.models import Notice, Topic, User
from config.web.refusals import Refusal, why_not
from duels.notices import AboutADuel, ShownAtTheTable
from duels.selectors.duels import with_players
from lobby.admission.checks import (
    as_candidate,
    check_both_have_room,
    check_may_host,
    check_seat_is_open_to,
    duels_with_people,
)

SITTING_DOWN = Topic("seated", _("Somebody sat down at my table"), order=1)
OFFERS = Topic("offers", _("An invitation or a rematch"), order=2)


class _OfferNotice(AboutADuel):
    """A notice with buttons to answer an invitation or a rematch, or to invite the sender back."""

    buttons = "lobby/notice_buttons.html"

    @classmethod
    def refusals_for(cls, notices: list[Notice], player: User) -> dict[Notice, Refusal | None]:
        """Why the player cannot accept each notice, found in a fixed number of queries.

        Blocks need no check of their own, because blocking a player retracts these notices.
        """
        duels = with_players().in_bulk([notice.duel_id for notice in notices])
        challengers = [each.actor for each in notices if each.actor and each.kind == REMATCH_OFFERED]
        live, candidate = duels_with_people(player, *challengers), as_candidate(player)

        def refusal(notice: Notice) -> Refusal | None:
            if notice.kind == INVITED:
                return why_not(check_seat_is_open_to, duels[notice.duel_id], candidate)
            if notice.kind == REMATCH_OFFERED:
                return why_not(check_both_have_room, live, player, notice.actor)
            return why_not(check_may_host, live, player.pk)

        return {notice: refusal(notice) for notice in notices if notice.actor}


SEATED = ShownAtTheTable("seated", _("%(actor)s sat down at your table."), topic=SITTING_DOWN)
INVITATION_LAPSED = _OfferNotice("invitation_lapsed", _("The seat that %(actor)s invited you to is no longer free."))
INVITED = _OfferNotice("invited", _("%(actor)s invites you to a duel."), topic=OFFERS, lapses_into=INVITATION_LAPSED)
ACCEPTED = ShownAtTheTable("accepted", _("%(actor)s accepted your invitation."), topic=SITTING_DOWN)
DECLINED = AboutADuel("declined", _("%(actor)s declined your invitation."))
REMATCH_OFFERED = _OfferNotice("rematch_offered", _("%(actor)s offers you a rematch."), topic=OFFERS)
REMATCH_ACCEPTED = ShownAtTheTable("rematch_accepted", _("%(actor)s accepted the rematch."), topic=SITTING_DOWN)
REMATCH_DECLINED = AboutADuel("rematch_declined", _("%(actor)s declined the rematch."))
