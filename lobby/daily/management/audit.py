"""Recounts every ranking and reports the differences. A finding never quotes a seed or a move, which may be secret."""

from collections import Counter
from collections.abc import Iterator

from config.operations import Progress
from duels.models import Duel, Result, Status
from lobby.daily.kinds import DAILY
from lobby.daily.models import Day, Entry, State, no_losses
from lobby.daily.ranking import should_be_ranked


def findings(on_progress: Progress) -> Iterator[str]:
    for day in Day.objects.order_by("pk").iterator():
        yield from (f"daily duel {day}: {fault}" for fault in _check_day(day))
    without_a_date = Duel.objects.filter(kind=DAILY.name).exclude(status=Status.GONE)
    for duel_id in without_a_date.exclude(pk__in=Entry.objects.values("duel")).values_list("pk", flat=True):
        yield f"duel {duel_id}: it is a daily card, but belongs to no date"


def _check_day(day: Day) -> Iterator[str]:
    results = Result.objects.filter(duel__in=day.entries.values("duel"), player__is_bot=False)
    figures = {duel_id: (total, lost) for duel_id, total, lost in results.values_list("duel", "total", "lost")}
    histogram: Counter[int] = Counter()
    full_cards, lost_by_round = 0, no_losses()
    for entry in day.entries.select_related("duel", "player").iterator():
        if fault := _check_entry(day, entry, *figures.get(entry.duel_id, (None, None))):
            yield f"the card in duel {entry.duel_id} {fault}"
        histogram[entry.total] += entry.is_ranked
        if entry.is_ranked and entry.state == State.FULL:
            full_cards += 1
            lost_by_round = [so_far + lost for so_far, lost in zip(lost_by_round, entry.lost_by_round, strict=False)]
    if histogram != Counter(dict(day.bins.values_list("total", "cards"))):
        yield "its spread of totals differs from its cards"
    if (day.full_cards, day.lost_by_round) != (full_cards, lost_by_round):
        yield "its points lost by round differ from its cards"


def _check_entry(day: Day, entry: Entry, total: int | None, lost: float | None) -> str:
    duel = entry.duel
    if (duel.seed, duel.guest_moves, duel.host_id) != (day.seed, day.par_moves, entry.player_id):
        return "has other dice, another par or another player than its date gave it"
    ending = State.CLOSED if duel.seats[0].last_move == "close" else State.FULL
    if entry.state != {Status.PLAYING: State.RUNNING, Status.FINISHED: ending}.get(Status(duel.status), State.VOID):
        return f"is noted as {entry.state}, which does not fit the duel"
    if entry.is_stale:
        return ""
    if entry.is_ranked != should_be_ranked(entry):
        return "should not be ranked" if entry.is_ranked else "is missing from the ranking"
    if entry.is_finished and (entry.total != total or (lost is not None and abs(entry.points_lost - lost) > 0.01)):
        return "has other figures than its result"
    return ""
