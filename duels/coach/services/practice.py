"""Practice: a duel against a bot with grades, hints and take-backs. No other duel gets the solver's help in play."""

from datetime import datetime

from django.utils.translation import gettext_lazy as _

from config.web.refusals import Refusal
from duels.coach.kinds import COACHED
from duels.models import SEPARATOR, Duel, Seat, card_of
from duels.reviews import solution
from duels.rules.card import Card
from duels.rules.moves import Close, Move
from duels.services import refusals
from duels.services.changes import change
from duels.solver.review import Decision, judge


def coached_seat(duel: Duel, player_id: int) -> Seat:
    seat = duel.seat_of(player_id)
    if duel.kind != COACHED.name or seat is None:
        raise Refusal("not_practice", _("Hints and take-backs are only for your own practice duels."))
    return seat


def last_decision(seat: Seat) -> Decision | None:
    found = _before_the_last_decision(seat)
    if found is None or isinstance(move := seat.moves[len(found[0])], Close):
        return None
    return judge(solution.values(), found[1], move)


def hint(seat: Seat) -> Move | None:
    card = seat.card
    return judge(solution.values(), card, Close()).best if card.throws and not card.done else None


def take_back(duel: Duel, player_id: int, seen: int) -> Duel:
    """Undoes the last decision, and the roll that opened the next round if there was one.

    `seen` is the number of moves that the page shows, so that a repeated request does not undo a second decision.
    """

    def edit(draft: Duel, now: datetime) -> None:
        seat = coached_seat(draft, player_id)
        if not draft.is_live:
            raise refusals.duel_over()
        if seen != seat.move_count or (found := _before_the_last_decision(seat)) is None:
            raise refusals.Stale()
        seat.notation = SEPARATOR.join(found[0])

    return change(duel, edit)


def _before_the_last_decision(seat: Seat) -> tuple[list[str], Card] | None:
    duel, moves = seat.duel, seat.notation.split(SEPARATOR)
    while moves := moves[:-1]:
        card = card_of(duel.seed, duel.bonus_from, duel.jokers, SEPARATOR.join(moves))
        if card.throws:
            return moves, card
    return None
