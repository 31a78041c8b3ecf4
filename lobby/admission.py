"""Who may open a table, and who may sit at which."""

from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.refusals import Refusal
from duels.models import Duel, Status
from duels.selectors import live_duels_of

MAX_UNFINISHED_CARDS = 10
MAX_WAITING_TABLES = 10


def check_may_open(player: User) -> None:
    check_has_room(player)
    if Duel.objects.filter(host=player, status=Status.WAITING).count() >= MAX_WAITING_TABLES:
        message = _("You already have %(limit)d tables waiting for an opponent.")
        raise Refusal("too_many_tables", message, limit=MAX_WAITING_TABLES)


def check_has_room(player: User) -> None:
    seats = (duel.seat_of(player.pk) for duel in live_duels_of([player.pk]))
    if sum(1 for seat in seats if seat and not seat.done_at) >= MAX_UNFINISHED_CARDS:
        message = _("You have %(limit)d unfinished cards. Finish one first.")
        raise Refusal("too_many_cards", message, limit=MAX_UNFINISHED_CARDS)


def check_may_sit(duel: Duel, player: User) -> None:
    if duel.status in (Status.PLAYING, Status.FINISHED):
        raise Refusal("seat_taken", _("Somebody else took that seat first."))
    if duel.status != Status.WAITING:
        raise Refusal("table_gone", _("That table is gone."))
    if player.pk in duel.barred:
        raise Refusal("barred", _("You left that table, so you cannot return to it."))
    if not duel.terms.admits(player.rating.strength):
        message = _("That table admits a strength of up to %(limit)d, and yours is %(strength)d.")
        raise Refusal("too_strong", message, limit=duel.max_strength, strength=player.rating.strength)
    check_has_room(player)
