"""Duels against bots. They are unrated, use the long clock, and have a limit of their own."""

from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from dataclasses import asdict
from datetime import datetime

from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from accounts.models import User, lock
from accounts.players.sanctions import check_may_play
from config.db.transactions import retried_transaction
from config.web import limits
from config.web.refusals import Refusal
from duels.coach.kinds import COACHED
from duels.kinds import AGAINST_A_BOT, VISITOR_AGAINST_A_BOT, Kind, has_a_free_seat
from duels.models import Duel, Status
from duels.models.terms import Terms
from duels.ratings.ledger import forget_rated_seat
from duels.rules.moves import Move, Roll
from duels.selectors.duels import load, played_by
from duels.services import refusals, transitions
from duels.services.bots import Bot
from duels.services.changes import change
from duels.services.play import play
from duels.services.seating import create
from lobby.admission.checks import check_bot_duel_limit
from lobby.services.tables import lapse_invitations

_USUAL = Terms()


def start(player: User, bot: Bot, as_practice: bool = False, with_a_roll: bool = False, terms: Terms = _USUAL) -> Duel:
    """Start a duel, and with `with_a_roll` make the player's first roll.

    A duel that has got no further than that is reused, so a double click is safe.
    """
    throttle_bot_duels(player)
    dealt = Duel(**asdict(AGAINST_A_BOT.terms(terms)))
    kind = COACHED if as_practice else VISITOR_AGAINST_A_BOT if player.is_visitor else AGAINST_A_BOT
    moves = bot.play(dealt)  # This may wait for the solver, so it stays outside the transaction.
    opponent = bot.player()
    unplayed = Q(guest=opponent, host_moves__in=["", str(Roll())] if with_a_roll else [""], **asdict(dealt.terms))
    duel = start_or_resume(player, opponent, dealt, moves, kind, resumable=unplayed)
    if with_a_roll:
        with suppress(refusals.Stale):  # An earlier click has rolled.
            return play(duel, player.pk, Roll(), seen=0)
    return duel


@retried_transaction
def start_or_resume(player: User, bot: User, dealt: Duel, moves: Sequence[Move], kind: Kind, resumable: Q) -> Duel:
    """Start `dealt` against a bot that plays `moves`, unless an unfinished duel of that kind matches `resumable`."""
    (player,) = lock(player.pk)
    check_may_play(player)
    if earlier := Duel.objects.filter(resumable, host=player, status=Status.PLAYING, kind=kind.name).first():
        return earlier
    check_bot_duel_limit(player)
    return create(copy(dealt), player, lambda duel, now: transitions.seat_bot(duel, bot, moves, now, kind))


def hand_over_seat(duel: Duel, host: User, bot: Bot) -> Duel:
    """Give the free seat of a waiting table to a bot, which makes the duel unrated."""
    _check_may_hand_over(duel, host)
    throttle_bot_duels(host)
    return _hand_over(duel, host, bot.player(), bot.play(duel))


@retried_transaction
def _hand_over(duel: Duel, host: User, opponent: User, moves: list[Move]) -> Duel:
    def edit(draft: Duel, now: datetime) -> None:
        _check_may_hand_over(draft, host)
        transitions.seat_bot(draft, opponent, moves, now)

    lock(host.pk)
    check_bot_duel_limit(host)
    duel = change(load(duel.pk), edit)
    if not Duel.objects.filter(played_by([host.pk]), rated=True).exists():
        forget_rated_seat(host.pk, duel.opened_at)  # Their only rated table is no longer rated.
    lapse_invitations(duel)
    return duel


def _check_may_hand_over(duel: Duel, host: User) -> None:
    if duel.host_id != host.pk or not has_a_free_seat(duel):
        raise Refusal("not_waiting", _("A bot can take only the free seat of a table of yours."))
    if duel.rated and duel.host_moves:
        raise Refusal("stays_rated", _("You have rolled, so this table stays rated and waits for a person."))


def throttle_bot_duels(player: User) -> None:
    if not limits.BOT_DUELS.allows(player.pk):
        raise Refusal("too_many_bot_duels", _("You have started many duels against bots. Try again within the hour."))
