"""A suspended or banned player can appeal each measure once. Undoing the measure answers the appeal, too."""

from django.utils import translation
from django.utils.translation import gettext_lazy as _

from accounts.authentication import AccountAdapter
from accounts.models import Measure, User, lock
from accounts.notices.inbox import notify
from accounts.notices.mail.channel import language_of
from accounts.players.sanctions import sanctions_of
from config.db.transactions import retried_transaction
from config.web.addresses import site_address
from config.web.refusals import Refusal
from lobby.moderation import notices
from lobby.moderation.models import Appeal


@retried_transaction
def file_appeal(player: User, sanction: Measure, text: str) -> Appeal:
    """Sending the same appeal again, as by a double click, returns the first."""
    lock(player.pk)  # An undo locks the player too, so no appeal can arrive after it and wait for ever.
    if not sanctions_of(player.pk).filter(pk=sanction.pk).exists():
        raise Refusal("not_in_force", _("That measure is no longer in force."))
    appeal, _is_new = Appeal.objects.get_or_create(measure=sanction, defaults={"player": player, "text": text})
    if appeal.text != text:
        raise Refusal("appealed_already", _("You have appealed this measure already, so this text was not sent."))
    return appeal


def settle_appeal_of(sanction: Measure, reply: Measure) -> bool:
    """Records `reply` as the answer to the sanction's appeal, and returns whether there was one to answer.

    An undo also answers an appeal that was refused earlier. The answer is mailed, because a player who is shut out
    seldom visits the site.
    """
    appeals = Appeal.objects.all() if reply.undoes else Appeal.objects.waiting()
    if not appeals.filter(measure=sanction).update(handled_with=reply):
        return False
    assert reply.player
    # An undo that lets the player back in has sent a notice of its own, with the same reason.
    if not reply.undoes or sanctions_of(reply.player.pk).exists():
        notify(reply.player.pk, notices.APPEAL_ANSWERED, reason=reply.reason)
    with translation.override(language_of(reply.player)):
        context = {"reply": reply, "site": site_address()}
        AccountAdapter().queue_notification_mail("moderation/appeal_answered", reply.player, context)
    return True
