"""New duels. The caller has locked the players, and has checked that they may play."""

from dataclasses import asdict

from accounts.models import User
from duels.kinds import Kind
from duels.models import Duel, new_duel_id
from duels.models.terms import Terms
from duels.ratings.ledger import record_rated_seats
from duels.services import transitions
from duels.services.changes import Edit, announce_tables
from duels.services.outages import now_for_deadlines


def create(duel: Duel, host: User, edit: Edit = lambda duel, now: None) -> Duel:
    now = now_for_deadlines()
    transitions.seat_host(duel, host, now)
    edit(duel, now)
    duel.save(force_insert=True)
    if duel.rated:
        record_rated_seats((seat.player for seat in duel.seats if seat.player), now)
    announce_tables(*duel.player_ids)
    return duel


def seat_both(host: User, guest: User, terms: Terms, kind: Kind, duel_id: str = "") -> Duel:
    duel = Duel(id=duel_id or new_duel_id(), kind=kind.name, **asdict(kind.terms(terms)))
    return create(duel, host, lambda draft, now: transitions.seat_guest(draft, guest, now))
