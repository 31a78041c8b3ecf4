"""Starting a daily card or a practice, and recording how a card ended."""

from datetime import date, datetime

from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from accounts.models import Measure, User, lock
from accounts.notices.inbox import notify
from accounts.players.sanctions import check_may_play
from config.db.transactions import retried_transaction
from config.web.refusals import Refusal
from duels.models import SEPARATOR, Closing, Duel, Status
from duels.services import transitions
from duels.services.bots import BOTS
from duels.services.seating import create
from lobby.daily import notices
from lobby.daily.dates import closes_at, has_closed
from lobby.daily.history import History
from lobby.daily.kinds import DAILY, PRACTICE
from lobby.daily.models import Day, Entry, State
from lobby.daily.seal import is_sealed
from lobby.services.bots import start_or_resume, throttle_bot_duels

PAR = BOTS["ada"]


def deal(on: date) -> Day:
    """Get the date's dice, creating them on first use. If several processes race, all use the first one's seed."""
    if day := Day.objects.filter(pk=on).first():
        return day
    dealt = Duel()
    dice = {"seed": dealt.seed, "par_moves": SEPARATOR.join(map(str, PAR.play(dealt)))}
    return Day.objects.get_or_create(pk=on, defaults=dice)[0]


def check_may_start(player: User, on: date) -> None:
    """Refuse a future or closed date. A player who already has a card on it passes, since `start` returns that card."""
    history = History.of(player)
    if on > history.latest_begun:
        raise Refusal("not_begun", _("Where you are, this date has not begun yet. You get these dice when it does."))
    if has_closed(on) and on not in history.states:
        raise Refusal("closed", _("That date has closed, so a card can no longer be started on it."))


def start(player: User, on: date) -> Entry:
    """Start the player's card on that date, or return the one that they already have."""
    return _start(player, deal(on), PAR.player())  # `deal` may wait for the solver, so it is not in the transaction.


@retried_transaction
def _start(player: User, day: Day, par: User) -> Entry:
    def seat_the_par(duel: Duel, now: datetime) -> None:
        transitions.seat_bot(duel, par, day.par_seat.moves, now, DAILY)
        duel.host_deadline = closes_at(day.date)

    (player,) = lock(player.pk)
    check_may_play(player)
    if earlier := Entry.objects.filter(day=day, player=player).first():
        return earlier
    _check_has_not_moderated(player, day)
    return Entry.objects.create(day=day, player=player, duel=create(Duel(seed=day.seed), player, seat_the_par))


def _check_has_not_moderated(player: User, day: Day) -> None:
    """A moderator may not play a date on which they removed a card. Otherwise they could remove their rivals first."""
    removals = Q(kind=Measure.Kind.CLOSE) | Q(kind=Measure.Kind.ANNUL, in_force=True)
    if day.entries.filter(duel__in=Measure.objects.filter(removals, moderator=player).values("duel_id")).exists():
        raise Refusal("has_ruled", _("You closed or annulled a card of that date, so you cannot play it."))


def practise(player: User, on: date) -> Duel:
    if is_sealed(on):
        raise Refusal("sealed", _("That date is still sealed, so it cannot be played as practice yet."))
    throttle_bot_duels(player)
    day = deal(on)
    return start_or_resume(player, PAR.player(), Duel(seed=day.seed), day.par_seat.moves, PRACTICE, Q(seed=day.seed))


def record_end(duel: Duel, **signal: object) -> None:
    """Record how a daily card ended. Ranking it is left to `ranking.rank_backlog`, so no move waits for the solver."""
    if duel.kind != DAILY.name:
        return
    entry = Entry.objects.filter(duel=duel.pk)
    if duel.status == Status.GONE:  # The player never rolled, so they may start again.
        entry.delete()
        return
    state = State.VOID
    if duel.status == Status.FINISHED:
        state = State.CLOSED if duel.seats[0].card.closed else State.FULL
    entry.update(state=state, is_stale=True)
    if duel.host_id and duel.host_closing == Closing.TIME:
        day, total = entry.get().day_id.isoformat(), duel.seats[0].card.total
        notify(duel.host_id, notices.TIME_UP, duel_id=duel.pk, date=day, total=total)
