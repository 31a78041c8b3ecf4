from dataclasses import asdict

from accounts.models import User
from duels import transitions
from duels.kinds import OPEN_TABLE, Kind
from duels.models import Duel
from duels.services.changes import announce_tables
from duels.services.outages import service_time
from duels.terms import Terms


def seat_both(host: User, guest: User, terms: Terms, kind: Kind = OPEN_TABLE) -> Duel:
    """A new duel with both seats taken. The caller has locked both players, and has checked that they may play."""
    duel, now = Duel(kind=kind.name, **asdict(kind.terms(terms))), service_time()
    transitions.seat_host(duel, host, now)
    transitions.seat_guest(duel, guest, now)
    duel.host_limit = transitions.own_limit(host)  # nobody chose this table's lack of one
    duel.save(force_insert=True)
    announce_tables(host.pk, guest.pk)
    return duel
