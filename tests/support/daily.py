"""Daily cards, on the example's dice."""

from collections import Counter
from datetime import timedelta
from functools import cache

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from accounts.models import User
from duels.models import Duel, Rating, Status
from lobby.daily import ranking, services
from lobby.daily.models import Bin, Day, Entry, State
from tests.support.duels import EXAMPLE, moves


@cache
def _par_moves(seed):
    return ",".join(map(str, services.PAR.play(Duel(seed=seed))))


def deal(on, seed=EXAMPLE["seed"]):
    if not Day.objects.filter(pk=on).exists():
        Day.objects.create(pk=on, seed=seed, par_moves=_par_moves(seed))


def card(player, *played, on=None):
    """Returns the duel."""
    on = on or timezone.localdate()
    deal(on)
    with transaction.atomic():
        duel = services.start(player, on).duel
        soon = timezone.now() + timedelta(minutes=10)  # for a date that has closed
        Duel.objects.filter(pk=duel.pk, host_deadline__lt=soon).update(host_deadline=soon)
    duel = moves(duel, player, *played)
    ranking.rank_backlog()
    return duel


def crowd(on, figures):
    """Ranked cards with these totals and hundredths lost, and no moves, for when there must be many."""
    deal(on)
    first = User.objects.count()
    names = [f"many{first + number}" for number in range(len(figures))]
    players = User.objects.bulk_create([User(username=name, name_key=name) for name in names], 500)
    Rating.objects.bulk_create([Rating(player=player) for player in players], 500)
    duels = Duel.objects.bulk_create([Duel(kind="daily", status=Status.FINISHED, host=each) for each in players], 500)
    for total, cards in Counter(total for total, _ in figures).items():
        Bin.objects.get_or_create(day_id=on, total=total)
        Bin.objects.filter(day=on, total=total).update(cards=F("cards") + cards)
    ranked = {"day_id": on, "state": State.FULL, "is_ranked": True, "lost_by_round": [0] * 13}
    entries = (
        Entry(player=duel.host, duel=duel, total=total, lost=lost, **ranked)
        for duel, (total, lost) in zip(duels, figures, strict=True)
    )
    return Entry.objects.bulk_create(entries, 500)
