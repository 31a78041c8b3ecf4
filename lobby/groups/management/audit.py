"""Recounts every group from its memberships and the duels' own results. It shares no code with `services.counting`."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta

from config.operations import Progress
from duels.models import Result, Status
from lobby.groups import months
from lobby.groups.models import DUELS_PER_PAIR, MARGIN_CAP, Group, GroupResult, Membership
from lobby.tournaments.models import UNFINISHED, Invitee

Side = tuple[str, int]  # a duel and one of its players
Facts = tuple[int | None, datetime, int, bool]  # the opponent, the end, the margin, and whether it is annulled

WIDEST_OFFSET = timedelta(hours=14)  # of any time zone from UTC


def findings(on_progress: Progress) -> Iterator[str]:
    for group in Group.objects.order_by("pk").iterator():
        stays, results = list(group.memberships.all()), list(group.results.order_by("ended_at", "pk"))
        faults = [*_check_members(group, stays), *_check_results(group, stays, results), *_check_sums(group, results)]
        yield from (f"group {group.pk}: {fault}" for fault in faults)


def _check_members(group: Group, stays: list[Membership]) -> Iterator[str]:
    members = [each for each in stays if each.left_at is None]
    if group.is_closed == bool(members):
        yield "it is closed, but has members" if members else "it has no members"
    if group.memberships.filter(left_at=None, player__deleted_at__isnull=False).exists():
        yield "a deleted player is still a member"
    if group.memberships.filter(left_at=None, player__is_active=True).exists() and not any(
        each.is_admin for each in members
    ):
        yield "it has no admin"
    for link in group.tournaments.filter(tournament__status__in=UNFINISHED):
        invited = Invitee.objects.filter(tournament=link.pk).values_list("player", flat=True)
        if set(invited) != {each.player_id for each in members}:
            yield f"those who may join tournament {link.pk} are not its members"


def _check_results(group: Group, stays: list[Membership], results: list[GroupResult]) -> Iterator[str]:
    expected = _expected_results(group, stays)
    stored: dict[Side, Facts] = {
        (each.duel_id, each.player_id): (each.opponent_id, each.ended_at, each.margin, each.annulled)
        for each in results
    }
    for duel_id in sorted({side[0] for side in stored | expected if stored.get(side) != expected.get(side)}):
        yield f"duel {duel_id} is not counted as its result and its players' memberships say"
    for duel_id in sorted({each.duel_id for each in results if each.month not in _possible_months(group, each)}):
        yield f"duel {duel_id} is counted in the wrong month"


def _expected_results(group: Group, stays: list[Membership]) -> dict[Side, Facts]:
    stays_of: dict[int | None, list[Membership]] = defaultdict(list)
    for stay in stays:
        stays_of[stay.player_id].append(stay)

    def was_in(player_id: int | None, at: datetime) -> bool:
        return any(each.joined_at <= at and not (each.left_at and each.left_at <= at) for each in stays_of[player_id])

    ever_in = group.memberships.values("player")
    theirs = Result.objects.filter(player__in=ever_in, opponent__in=ever_in, duel__status=Status.FINISHED)
    rows = theirs.exclude(duel__first_roll_at=None).values_list(
        "duel", "player", "opponent", "ended_at", "total", "opponent_total", "duel__annulled", "duel__first_roll_at"
    )
    return {
        (duel_id, player_id): (opponent_id, ended_at, total - (other_total or 0), annulled)
        for duel_id, player_id, opponent_id, ended_at, total, other_total, annulled, first_roll_at in rows
        if first_roll_at and was_in(player_id, first_roll_at) and was_in(opponent_id, first_roll_at)
    }


def _possible_months(group: Group, result: GroupResult) -> set[date]:
    """Former time zones are not kept, so a duel from before the last change may be in its month in any zone."""
    if result.ended_at > group.time_zone_since:
        return {group.month_at(result.ended_at)}
    return {months.containing(result.ended_at + offset, UTC) for offset in (-WIDEST_OFFSET, WIDEST_OFFSET)}


def _check_sums(group: Group, results: list[GroupResult]) -> Iterator[str]:
    met: Counter[tuple[date, int, int]] = Counter()
    tables: dict[tuple[date, int], Counter[str]] = defaultdict(Counter)
    grid: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
    for each in results:
        if each.annulled:
            continue
        outcome = "draws" if each.margin == 0 else "wins" if each.margin > 0 else "losses"
        grid[each.player_id, each.opponent_id][outcome] += 1
        met[each.month, each.player_id, each.opponent_id] += 1
        if met[each.month, each.player_id, each.opponent_id] <= DUELS_PER_PAIR:
            margin = sorted([-MARGIN_CAP, each.margin, MARGIN_CAP])[1]
            tables[each.month, each.player_id].update({outcome: 1, "margin": margin})
    stored_tables = {
        (each.month, each.player_id): Counter(wins=each.wins, draws=each.draws, losses=each.losses, margin=each.margin)
        for each in group.scores.all()
    }
    for month in sorted({key[0] for key in stored_tables | tables if stored_tables.get(key) != tables.get(key)}):
        yield f"its table of {month:%Y-%m} differs from its duels"
    stored_grid = {
        (each.player_id, each.opponent_id): Counter(wins=each.wins, draws=each.draws, losses=each.losses)
        for each in group.rivalries.all()
    }
    if stored_grid != grid:
        yield "its grid differs from its duels"
