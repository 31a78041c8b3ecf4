"""What becomes of a visitor's duels: they go to a new account, or they go."""

from datetime import datetime

from django.db.models import Exists, OuterRef
from django.utils import timezone

from accounts.locks import lock
from accounts.models import User
from accounts.transactions import retried_transaction
from accounts.visitors import KEPT_FOR, SignUp
from duels.damage import passing_over_damage
from duels.kinds import AGAINST_A_BOT, OF_A_VISITOR
from duels.models import Duel, Result, Status
from duels.selectors import load
from duels.services.changes import change
from duels.statistics import add_to_tally

_BATCH = 200


def hand_over(sign_up: SignUp) -> None:
    """From then on they are ordinary duels against bots, and count as such."""
    for duel_id in list(Duel.objects.filter(host=sign_up.visitor).values_list("pk", flat=True)):
        with passing_over_damage(duel_id):
            _hand_over(duel_id, *sign_up)


@retried_transaction
def _hand_over(duel_id: str, visitor: User, player: User) -> None:
    def edit(draft: Duel, now: datetime) -> None:
        if draft.host_id == visitor.pk:  # or a clock has just freed the seat
            draft.host, draft.kind = player, AGAINST_A_BOT.name

    player = lock(player.pk, visitor.pk)[0]
    if not Duel.objects.filter(pk=duel_id, host=visitor).exists():  # another sign-up was first
        return
    duel = change(load(duel_id), edit)
    results = Result.objects.filter(duel=duel)
    results.filter(player=visitor).update(player=player)
    results.filter(opponent=visitor).update(opponent=player)
    if duel.status == Status.FINISHED and not duel.annulled:
        results.update(counts=True)
        for result in results.order_by("player"):
            add_to_tally(result)


def forget_old() -> None:
    """Each duel has its own seven days, which are more than its clocks allow, so none is cut short."""
    long_ago = timezone.now() - KEPT_FOR
    visitors = User.objects.filter(is_visitor=True)
    duels = Duel.objects.filter(host__in=visitors, kind=OF_A_VISITOR.name, opened_at__lt=long_ago)
    while duel_ids := list(duels.values_list("pk", flat=True)[:_BATCH]):
        _delete_duels(duel_ids)
    idle = visitors.filter(date_joined__lt=long_ago).exclude(Exists(Duel.objects.filter(host=OuterRef("pk"))))
    for visitor_id in list(idle.values_list("pk", flat=True)):
        _delete_visitor(visitor_id, long_ago)


@retried_transaction
def _delete_duels(duel_ids: list[str]) -> None:
    not_handed_over = Duel.objects.select_for_update().filter(pk__in=duel_ids, kind=OF_A_VISITOR.name)
    Duel.objects.filter(pk__in=list(not_handed_over.values_list("pk", flat=True))).delete()


@retried_transaction
def _delete_visitor(visitor_id: int, long_ago: datetime) -> None:
    for visitor in User.objects.select_for_update().filter(pk=visitor_id, date_joined__lt=long_ago):
        visitor.delete()  # unless they have just come back
