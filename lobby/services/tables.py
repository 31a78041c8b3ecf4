"""Opening a table and sitting down at one."""

import zlib
from dataclasses import asdict
from datetime import datetime

from accounts.models import User, lock
from accounts.notices.inbox import lapse, notify, retract
from config.db.transactions import retried_transaction
from duels.models import Duel
from duels.models.terms import Terms
from duels.ratings.ledger import record_rated_seats
from duels.selectors.duels import load
from duels.services import transitions
from duels.services.changes import change
from duels.services.seating import create
from lobby import notices
from lobby.admission.checks import check_host_is, check_may_open, check_may_sit, table_gone
from lobby.models import Answer


@retried_transaction
def open_table(host: User, terms: Terms, request_key: str = "") -> Duel:
    """A request that is repeated with the same key and the same terms gets the same table."""
    (host,) = lock(host.pk)
    key = f"{host.pk}:{request_key}:{zlib.crc32(repr(terms).encode()):x}" if request_key else None
    if key and (opened := Duel.objects.filter(request_key=key).first()):
        return opened
    check_may_open(host)
    return create(Duel(request_key=key, **asdict(terms)), host)


@retried_transaction
def join(duel: Duel, player: User, host_shown: str = "") -> Duel:
    """`host_shown` is the name that the player saw on the table, which may have passed to another host since."""
    host_id = duel.host_id
    player = lock(player.pk, *filter(None, [host_id]))[0]
    duel = load(duel.pk)
    if duel.is_live and duel.seat_of(player.pk):
        return duel  # The player is already seated, as after a double click.

    def edit(draft: Duel, now: datetime) -> None:
        check_may_sit(draft, player)
        if draft.host_id != host_id:
            raise table_gone()
        check_host_is(draft, host_shown)
        transitions.seat_guest(draft, player, now)

    duel = change(duel, edit)
    if duel.rated and duel.paired_at:
        record_rated_seats([player], duel.paired_at)
    _tell_the_host(duel, player)
    return duel


def _tell_the_host(duel: Duel, guest: User) -> None:
    assert duel.host_id
    was_invited = duel.invitations.unanswered().filter(invitee=guest, host=duel.host_id).update(answer=Answer.ACCEPTED)
    retract(guest.pk, notices.INVITED, duel.pk)
    notify(duel.host_id, notices.ACCEPTED if was_invited else notices.SEATED, guest.pk, duel.pk)
    lapse_invitations(duel)


def lapse_invitations(duel: Duel) -> None:
    """Mark the unanswered invitations as lapsed once the seat is taken. Their notices then offer a challenge."""
    duel.invitations.filter(answer=Answer.NONE).update(answer=Answer.LAPSED)
    lapse(notices.INVITED, duel.pk)
