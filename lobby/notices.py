from django.urls import reverse
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from accounts.models import Notice, NoticeKind, Topic, User
from config.web.refusals import Refusal, why_not
from duels.notices import AboutADuel, ShownAtTheTable
from duels.selectors.duels import with_players
from lobby.admission.checks import as_candidate, check_both_have_room, check_seat_is_open_to, duels_with_people

SITTING_DOWN = Topic("seated", _("Somebody sat down at my table"), order=1)
OFFERS = Topic("offers", _("A challenge, an invitation or a rematch"), order=2)


class _InvitationNotice(AboutADuel):
    """A notice with buttons to answer an invitation, or to challenge its sender once the seat is gone."""

    buttons = "lobby/notice_buttons.html"

    @classmethod
    def refusals_for(cls, notices: list[Notice], player: User) -> dict[Notice, Refusal | None]:
        """Blocks need no check of their own, because blocking a player retracts these notices."""
        duels = with_players().in_bulk([notice.duel_id for notice in notices])
        candidate, no_room = (
            as_candidate(player),
            why_not(check_both_have_room, duels_with_people(player), player, None),
        )
        return {
            each: why_not(check_seat_is_open_to, duels[each.duel_id], candidate) if each.kind == INVITED else no_room
            for each in notices
        }


class _ChallengeNotice(NoticeKind):
    """A challenge to answer. Its `duel_id` is the challenge's id, which the duel will get."""

    buttons = "lobby/challenges/notice_buttons.html"

    def address_of(self, notice: Notice) -> str:
        finished = notice.details["rematch_of"]
        return reverse("duel", args=[finished]) if finished else reverse("challenge", args=[notice.duel_id])

    @classmethod
    def refusals_for(cls, notices: list[Notice], player: User) -> dict[Notice, Refusal | None]:
        live = duels_with_people(player, *(each.actor for each in notices if each.actor))
        return {each: why_not(check_both_have_room, live, player, each.actor) for each in notices}


class _Expired(NoticeKind):
    def text_of(self, notice: Notice) -> "str | Promise":
        return self.text if notice.actor_id else _("Nobody used your challenge's link in 7 days, so it has expired.")


SEATED = ShownAtTheTable("seated", _("%(actor)s sat down at your table."), topic=SITTING_DOWN)
INVITATION_LAPSED = _InvitationNotice(
    "invitation_lapsed", _("The seat that %(actor)s invited you to is no longer free.")
)
INVITED = _InvitationNotice(
    "invited", _("%(actor)s invites you to a duel."), topic=OFFERS, lapses_into=INVITATION_LAPSED
)
ACCEPTED = ShownAtTheTable("accepted", _("%(actor)s accepted your invitation."), topic=SITTING_DOWN)
DECLINED = AboutADuel("declined", _("%(actor)s declined your invitation."))

CHALLENGED = _ChallengeNotice("challenged", _("%(actor)s challenges you to a duel."), topic=OFFERS)
CHALLENGE_ACCEPTED = ShownAtTheTable("challenge_accepted", _("%(actor)s accepted your challenge."), topic=SITTING_DOWN)
# Mail about sitting down is off by default, and a player who is away has no other way to hear of this.
ACCEPTED_WHILE_AWAY = ShownAtTheTable(
    "accepted_while_away", _("%(actor)s accepted your challenge. You have 3 days to roll."), topic=OFFERS
)
CHALLENGE_DECLINED = NoticeKind("challenge_declined", _("%(actor)s declined your challenge."))
CHALLENGE_EXPIRED = _Expired(
    "challenge_expired", _("%(actor)s did not answer in 7 days, so your challenge has expired.")
)
REMATCH_OFFERED = _ChallengeNotice("rematch_offered", _("%(actor)s offers you a rematch."), topic=OFFERS)
REMATCH_ACCEPTED = ShownAtTheTable("rematch_accepted", _("%(actor)s accepted the rematch."), topic=SITTING_DOWN)
REMATCH_DECLINED = AboutADuel("rematch_declined", _("%(actor)s declined the rematch."))
