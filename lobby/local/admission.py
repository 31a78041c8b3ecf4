"""Who may play on one device. The rules are a visitor's, whether or not somebody is logged in."""

from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.players import visitors
from config.web.refusals import Refusal
from duels.models import Status
from lobby.admission.checks import MAX_BOT_DUELS
from lobby.local.pairs import pairs_in
from lobby.local.selectors import duels_of

MAX_UNFINISHED = MAX_BOT_DUELS


def check_welcome(request: HttpRequest) -> None:
    if not (visitors.are_welcome() or request.user.is_active):
        raise Refusal("members_only", _("This site is for its members, so one of you must log in to play."))


def check_limits(request: HttpRequest) -> None:
    """Call it just before a duel is created, because it counts one against the address."""
    pairs = pairs_in(request.COOKIES)
    if duels_of(pairs).filter(status=Status.PLAYING).count() >= MAX_UNFINISHED:
        message = _("This device has %(limit)d unfinished duels. Finish or discard one.")
        raise Refusal("too_many_unfinished", message, limit=MAX_UNFINISHED)
    if not visitors.may_start_a_duel(request, is_new=not pairs):
        raise Refusal("too_many_visitors", _("Many duels have been started from here. Try again within the hour."))
