"""Counts duels for groups, in the transaction that ends or annuls them.

The sums are worked out again from the results, and never adjusted, because an annulment can bring a pair's fifth duel
of a month into the table. Bans and deletions change nothing here: `standings` leaves those players out as it reads.
"""

from collections.abc import Collection, Iterable, Iterator
from datetime import date

from django.db.models import Count, F, Q, QuerySet, Window
from django.db.models.functions import RowNumber

from duels.models import Duel, Status
from lobby.groups.models import DUELS_PER_PAIR, MARGIN_CAP, Group, GroupResult, Membership, MonthScore, Rivalry
from lobby.groups.services.locks import lock_groups


def count_ended_duel(duel: Duel, **signal: object) -> None:
    """Counts the duel for every group that both players were in at its first roll. Leaving later dodges no loss."""
    if duel.status != Status.FINISHED or not duel.first_roll_at or (duel.guest and duel.guest.is_bot):
        return
    stays = Membership.objects.at(duel.first_roll_at)
    of_host, of_guest = (stays.filter(player=player_id).values("group") for player_id in duel.player_ids)
    for group in lock_groups(Group.objects.filter(pk__in=of_host).filter(pk__in=of_guest)):
        add_duels(group, [duel])


def follow_annulment(duel: Duel, **signal: object) -> None:
    results = GroupResult.objects.filter(duel=duel)
    for group in lock_groups(Group.objects.filter(pk__in=results.values("group"))):
        own = results.filter(group=group)
        own.update(annulled=duel.annulled)
        _recount(group, list(own))


def add_duels(group: Group, duels: Iterable[Duel]) -> None:
    """The caller has locked the group, and knows that these finished duels count for it."""
    results = GroupResult.objects.bulk_create(result for duel in duels for result in _results_of(group, duel))
    _recount(group, results)


def _results_of(group: Group, duel: Duel) -> Iterator[GroupResult]:
    assert duel.ended_at
    for seat in duel.seats:
        assert seat.player_id
        assert seat.other.player_id
        yield GroupResult(
            group=group,
            duel=duel,
            player_id=seat.player_id,
            opponent_id=seat.other.player_id,
            ended_at=duel.ended_at,
            month=group.month_at(duel.ended_at),
            margin=seat.card.total - seat.other.card.total,
            annulled=duel.annulled,
        )


def _recount(group: Group, changed: Collection[GroupResult]) -> None:
    player_ids = {each.player_id for each in changed}
    results = group.results.filter(player__in=player_ids, annulled=False)
    for month in {each.month for each in changed}:
        group.scores.filter(month=month, player__in=player_ids).delete()
        MonthScore.objects.bulk_create(_month_scores(group, month, results))
    group.rivalries.filter(player__in=player_ids, opponent__in=player_ids).delete()
    Rivalry.objects.bulk_create(_rivalries(group, results.filter(opponent__in=player_ids)))


def _month_scores(group: Group, month: date, results: QuerySet[GroupResult]) -> Iterable[MonthScore]:
    number_in_pair = Window(RowNumber(), partition_by=[F("player"), F("opponent")], order_by=[F("ended_at"), F("pk")])
    in_the_table = results.filter(month=month).annotate(number=number_in_pair).filter(number__lte=DUELS_PER_PAIR)
    scores: dict[int, MonthScore] = {}
    for player_id, margin in in_the_table.values_list("player", "margin"):
        score = scores.setdefault(player_id, MonthScore(group=group, month=month, player_id=player_id))
        score.wins += margin > 0
        score.draws += margin == 0
        score.losses += margin < 0
        score.margin += max(-MARGIN_CAP, min(margin, MARGIN_CAP))
    return scores.values()


def _rivalries(group: Group, results: QuerySet[GroupResult]) -> list[Rivalry]:
    records = results.values("player_id", "opponent_id").annotate(
        wins=Count("pk", filter=Q(margin__gt=0)),
        draws=Count("pk", filter=Q(margin=0)),
        losses=Count("pk", filter=Q(margin__lt=0)),
    )
    return [Rivalry(group=group, **record) for record in records]
