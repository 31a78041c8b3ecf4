"""A ban for cheating annuls the cheat's recent rated wins, and undoing the ban makes them count again.

The ban only records a `Refund` for each victim. The first are made right after its commit, and a job makes any others a
few at a time. On SQLite, annulling hundreds of wins at once would hold up everybody's moves for seconds.
"""

from datetime import timedelta
from itertools import groupby, islice
from operator import attrgetter

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.models import Measure, User
from accounts.notices.inbox import notify
from config.db.transactions import retried_transaction
from duels.models import Outcome, RatingChange, Result
from duels.selectors.duels import skip_if_damaged, with_players
from duels.services import rulings
from lobby.moderation import notices
from lobby.moderation.models import Refund
from lobby.tournaments.services.conflicts import duels_in_tournaments_of

REACHES_BACK = timedelta(days=30)
DUELS_AT_ONCE = 20  # A victim who lost more often than this gets several refunds.


def recent_wins(cheat: User) -> QuerySet[Result]:
    """The player's rated wins of the last 30 days that count.

    If an earlier ban was just undone, some of its wins are still annulled. They are included, since they will count
    again as soon as the job has restored them.
    """
    to_restore = Measure.objects.filter(part_of__in=cheat.measures.values("undoes"), in_force=True)
    counts = Q(counts=True) | Q(duel__in=to_restore.values("duel_id"))
    rated = Result.objects.filter(counts, player=cheat, strength_after__isnull=False)
    return rated.filter(outcome=Outcome.WIN, ended_at__gte=timezone.now() - REACHES_BACK)


def wins_to_annul(moderator: User, cheat: User) -> QuerySet[Result]:
    """Leaves out the duels that the moderator could gain by: their own, and those of a tournament that they joined."""
    return recent_wins(cheat).exclude(Q(opponent=moderator) | Q(duel__in=duels_in_tournaments_of(moderator)))


def plan(ban: Measure) -> None:
    assert ban.player
    wins = wins_to_annul(ban.moderator, ban.player).order_by("opponent", "ended_at").only("opponent", "duel")
    for victim_id, theirs in groupby(wins, attrgetter("opponent_id")):
        while some := list(islice(theirs, DUELS_AT_ONCE)):
            Refund.objects.create(ban=ban, victim_id=victim_id, duel_ids=[win.duel_id for win in some])
    transaction.on_commit(make_due_refunds, robust=True)


def take_back(ban: Measure) -> None:
    if ban.refunds.update(is_due=True):
        transaction.on_commit(make_due_refunds, robust=True)


def make_due_refunds() -> None:
    """Makes the oldest refunds that are due, as many as together have `DUELS_AT_ONCE` duels."""
    duels = 0
    for refund in Refund.objects.filter(is_due=True).select_related("ban").order_by("pk")[:DUELS_AT_ONCE]:
        duels += len(refund.duel_ids)
        if duels > DUELS_AT_ONCE:
            return
        _make(refund)


@retried_transaction
def _make(refund: Refund) -> None:
    if not Refund.objects.filter(pk=refund.pk, is_due=True).update(is_due=False):
        return  # Another process was first.
    undo = Measure.objects.filter(undoes=refund.ban).first()
    duel_ids = _restore(refund, undo) if undo else _annul(refund)
    if not duel_ids:
        return
    entries = RatingChange.objects.filter(player=refund.victim_id, duel_id__in=duel_ids).order_by("pk")
    latest = {entry.duel_id: entry for entry in entries}.values()
    after = max(latest, key=attrgetter("pk")).mu_after
    before = after - sum(entry.mu_after - entry.mu_before for entry in latest)
    figures = {"points": abs(round(after) - round(before)), "before": round(before), "after": round(after)}
    notify(refund.victim_id, notices.REFUND_UNDONE if undo else notices.REFUNDED, refund.ban.player_id, "", **figures)


def _annul(refund: Refund) -> list[str]:
    """Each duel gets an entry of its own in the audit trail, so that a moderator can also restore just that one."""
    annulled, fields = [], {"kind": Measure.Kind.ANNUL, "moderator_id": refund.ban.moderator_id, "in_force": True}
    for duel in with_players().filter(pk__in=refund.duel_ids, annulled=False).order_by("ended_at"):
        with skip_if_damaged(duel.pk):
            rulings.set_annulled(duel, True)
            annulled.append(Measure.objects.create(duel_id=duel.pk, part_of=refund.ban, **fields).duel_id)
    return annulled


def _restore(refund: Refund, undo: Measure) -> list[str]:
    """A duel that a moderator annulled for a reason of its own stays annulled."""
    restored, fields = [], {"kind": Measure.Kind.UNDO, "moderator_id": undo.moderator_id, "part_of": undo}
    for annulment in refund.ban.parts.filter(duel_id__in=refund.duel_ids).order_by("pk"):
        if Measure.objects.filter(pk=annulment.pk, in_force=True).update(in_force=False):
            rulings.set_annulled(with_players().get(pk=annulment.duel_id), False)
            restored.append(Measure.objects.create(duel_id=annulment.duel_id, undoes=annulment, **fields).duel_id)
    return restored
