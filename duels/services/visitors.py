"""What becomes of a visitor's duels: they move to the account that the visitor logs in to, or are deleted."""

from datetime import datetime

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from accounts.models import User, lock
from accounts.players.visitors import KEPT_FOR, HandOver
from config.db.transactions import retried_transaction
from duels.kinds import AGAINST_A_BOT, VISITOR_AGAINST_A_BOT, all_kinds
from duels.models import Duel, Result, Side, Status
from duels.ratings.statistics import add_to_tally
from duels.selectors.duels import skip_if_damaged, with_players
from duels.services.changes import change

# Twice the lobby's limit on unfinished duels against bots. A player who is at that limit still keeps all that a
# visitor can have, but nobody can collect more and more by logging out and in again.
MOST_UNFINISHED = 40
_BATCH = 200


def move_duels(hand_over: HandOver, **signal: object) -> None:
    """Move a visitor's duels to their account, newest first, where they count as ordinary duels against bots."""
    for duel_id in list(
        Duel.objects.filter(host=hand_over.visitor).order_by("-opened_at").values_list("pk", flat=True)
    ):
        with skip_if_damaged(duel_id):
            try:
                hand_over.moved += _hand_over(duel_id, hand_over.visitor, hand_over.player)
            except _TooManyUnfinished:
                hand_over.left_behind += 1


class _TooManyUnfinished(Exception):
    pass


@retried_transaction
def _hand_over(duel_id: str, visitor: User, player: User) -> bool:
    """Returns whether the duel has moved."""

    def edit(draft: Duel, now: datetime) -> None:
        if draft.host_id == visitor.pk:  # A deadline may just have freed the seat.
            draft.host, draft.kind = player, AGAINST_A_BOT.name

    player = lock(player.pk, visitor.pk)[0]
    duel = with_players().filter(pk=duel_id, host=visitor).first()
    if duel is None or not player.is_active:  # Another login has moved it, or the account was just shut out.
        return False
    unfinished = Duel.objects.filter(host=player, status=Status.PLAYING, kind=AGAINST_A_BOT.name)
    if duel.is_live and unfinished.count() >= MOST_UNFINISHED:
        raise _TooManyUnfinished
    duel = change(duel, edit)
    results = Result.objects.filter(duel=duel)
    results.filter(player=visitor).update(player=player)
    results.filter(opponent=visitor).update(opponent=player)
    if duel.status == Status.FINISHED and not duel.annulled:
        results.update(counts=True)
        for result in results.order_by("player"):
            add_to_tally(result)
    return True


def forget_old() -> None:
    """Delete visitors' duels after `KEPT_FOR`, which is longer than any clock runs, and then idle visitors."""
    long_ago = timezone.now() - KEPT_FOR
    visitors = User.objects.filter(is_visitor=True)
    duels = Duel.objects.filter(_of_visitors(), host__in=visitors, opened_at__lt=long_ago)
    while duel_ids := list(duels.values_list("pk", flat=True)[:_BATCH]):
        _delete_duels(duel_ids)
    idle = visitors.filter(date_joined__lt=long_ago)
    for side in Side:
        idle = idle.exclude(Exists(Duel.objects.filter(**{side: OuterRef("pk")})))
    for visitor_id in list(idle.values_list("pk", flat=True)):
        _delete_visitor(visitor_id, long_ago)


def _of_visitors() -> Q:
    """A filter for the kinds of duel that only visitors play. The two players of a shared device are visitors too."""
    shared = [kind.name for kind in all_kinds().values() if kind.shares_device]
    return Q(kind__in=[VISITOR_AGAINST_A_BOT.name, *shared])


@retried_transaction
def _delete_duels(duel_ids: list[str]) -> None:
    not_handed_over = Duel.objects.select_for_update().filter(_of_visitors(), pk__in=duel_ids)
    Duel.objects.filter(pk__in=list(not_handed_over.values_list("pk", flat=True))).delete()


@retried_transaction
def _delete_visitor(visitor_id: int, long_ago: datetime) -> None:
    for visitor in User.objects.select_for_update().filter(pk=visitor_id, date_joined__lt=long_ago):
        visitor.delete()  # The filter misses a visitor who has just come back, because that renews `date_joined`.
