from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import QuerySet

from accounts.models import User
from duels.models import Duel, Outcome, Result, Side, Status
from duels.selectors.duels import with_players
from lobby.local.kinds import side_in_turn
from lobby.local.pairs import Pair


class UnfinishedDuel(NamedTuple):
    """What the list of duels to resume may know, which is nothing about the cards."""

    id: str
    names: tuple[str, str]  # in the order of play
    next_to_play: str


class RunningScore(NamedTuple):
    wins: list[tuple[str, int]]  # each name with its wins, in the result's order: the second player first
    draws: int


def players_of(pairs: Sequence[Pair]) -> QuerySet[User]:
    return User.objects.filter(username__in=[username for pair in pairs for username in pair.names])


def duels_of(pairs: Sequence[Pair]) -> QuerySet[Duel]:
    """Newest first, without those that were discarded."""
    return with_players().filter(host__in=players_of(pairs)).exclude(status=Status.GONE).order_by("-opened_at")


def unfinished_duels(pairs: Sequence[Pair]) -> list[UnfinishedDuel]:
    return [
        UnfinishedDuel(duel.pk, names, names[0] if side_in_turn(duel) is Side.HOST else names[1])
        for duel in duels_of(pairs).filter(status=Status.PLAYING)
        for pair in pairs
        if (names := pair.names_at(duel))
    ]


def worth_keeping(pairs: Sequence[Pair]) -> list[Pair]:
    """The pairs that still have a duel. Those with an unfinished one come first, so that a full cookie keeps them."""
    hosts = list(duels_of(pairs).values_list("host__username", "status"))
    with_any = {username for username, _status in hosts}
    with_unfinished = {username for username, status in hosts if status == Status.PLAYING}
    kept = [pair for pair in pairs if not with_any.isdisjoint(pair.names)]
    return sorted(kept, key=lambda pair: with_unfinished.isdisjoint(pair.names))


def score_after(duel: Duel, pair: Pair) -> RunningScore:
    """The pair's score as it stood when this duel ended."""
    results = Result.objects.filter(player__in=duel.player_ids, ended_at__lte=duel.ended_at, duel__annulled=False)
    counts = Counter(results.values_list("player__username", "outcome"))
    usernames = [seat.player.username for seat in reversed(duel.seats) if seat.player]
    wins = [(pair.names[username], counts[username, Outcome.WIN]) for username in usernames]
    return RunningScore(wins, draws=counts[usernames[0], Outcome.DRAW])
