"""What the lobby shows, read in a fixed number of queries for any number of viewers."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Q, QuerySet, Window
from django.db.models.functions import RowNumber
from django.utils import timezone

from accounts.models import User
from accounts.players.badges import Badge
from accounts.players.blocks import blocks_of
from accounts.players.following import follows_of
from config.live.presence import presence
from duels.kinds import all_kinds
from duels.models import Duel, Rating, Result, Status
from duels.models.terms import TERM_NAMES, Clock, Terms
from duels.selectors.duels import listed, live_duels_of, on_record, with_players
from lobby.admission.checks import MAX_RATED_PER_PAIR, PAIR_LIMIT_PERIOD
from lobby.admission.obstacles import OpenTable, Seeker, obstacle
from lobby.models import Invitation

MAX_TABLES_READ = 2000
MAX_IN_PLAY = 8
MAX_ONLINE = 30
MAX_RESULTS = 3
MAX_OWN_READ = 40  # more than are shown, and than the limits on cards and tables allow
_MAX_VISITORS_RESULTS = 20
_MOST_WEIGHED = 1000
RESULTS_SHOWN_FOR = timedelta(days=7)
# The tables at which quick play sits down. Either short clock and either bonus are close enough to the defaults.
QUICK_TERMS = Q(rated=Terms().rated, jokers=Terms().jokers, blind=Terms().blind, clock__in=[Clock.FAST, Clock.NORMAL])


class SharedContents(NamedTuple):
    """What is the same for everyone."""

    tables: list[OpenTable]  # the oldest first
    in_play: tuple[tuple[str, Badge, Badge, bool], ...]  # the last says whether the duel is blind
    online: dict[int, Badge]  # the latest to arrive
    online_count: int


class OwnContents(NamedTuple):
    """What is one player's own."""

    strength: int
    apart: frozenset[int]
    duels: list[Duel]
    invitations: list[Invitation]  # to the player
    results: list[Result]
    sent: Sequence[Invitation] = ()
    spared_tables: frozenset[str] = frozenset()
    followed_online: tuple[tuple[int, Badge], ...] = ()
    more_duels: int = 0


class VisitorsContents(NamedTuple):
    """A visitor has no blocks or invitations, and no history to look in, so their lobby shows more results."""

    duels: list[Duel]
    results: list[Result]
    more_duels: int = 0


class OthersWaiting(NamedTuple):
    on_other_terms: int  # tables that the player could join
    on_quick_terms: int  # likewise; they have a pending invitation, or were opened later
    any_closed: bool  # whether there is a table that the player cannot join


def read_shared_contents() -> SharedContents:
    online_ids = presence.latest(MAX_ONLINE)
    latest_online = User.objects.filter(pk__in=online_ids, is_active=True).select_related("rating")
    online = {player.pk: Badge.of(player) for player in latest_online.order_by("name_key")}
    in_play = with_players().filter(listed(), status=Status.PLAYING).exclude(host_moves="", guest_moves="")
    latest = in_play.order_by("-opened_at")[:MAX_IN_PLAY]
    return SharedContents(
        tables=with_pair_limits(open_tables()),
        in_play=tuple(
            (duel.pk, Badge.of(duel.host), Badge.of(duel.guest), duel.blind)
            for duel in latest
            if duel.host and duel.guest
        ),
        online=online,
        online_count=len(online) + max(0, presence.count() - MAX_ONLINE),
    )


def count_admitted(terms: Terms, player_id: int) -> tuple[int, int]:
    """How many of the others online these terms admit, and how many there are. A crowd is judged by its latest."""
    others = Rating.objects.filter(pk__in=presence.latest(_MOST_WEIGHED), player__is_active=True).exclude(pk=player_id)
    verdicts = [terms.admits(round(mu)) for mu in others.values_list("mu", flat=True)]
    online = len(verdicts) + max(0, presence.count() - _MOST_WEIGHED)
    return round(sum(verdicts) * online / max(1, len(verdicts))), online


def read_own_contents(player_ids: Collection[int]) -> dict[int, OwnContents]:
    apart, (duels, more) = blocks_of(player_ids), _unfinished_duels(player_ids)
    (received, sent), results = _invitations(player_ids), _latest_results(player_ids)
    followed = _followed_online(player_ids)
    return {
        pk: OwnContents(
            strength=round(mu),
            apart=apart[pk].players,
            duels=duels[pk],
            invitations=received[pk],
            results=results[pk],
            sent=sent[pk],
            spared_tables=apart[pk].spared_tables,
            followed_online=followed.get(pk, ()),
            more_duels=more[pk],
        )
        for pk, mu in Rating.objects.filter(pk__in=player_ids).values_list("pk", "mu")
    }


def _followed_online(player_ids: Collection[int]) -> dict[int, tuple[tuple[int, Badge], ...]]:
    """They need not be among the latest to arrive."""
    follows = follows_of(player_ids)
    online = set(filter(presence.has, set().union(*follows.values())))
    players = User.objects.filter(pk__in=online, is_active=True).select_related("rating").order_by("name_key")
    badges = [(player.pk, Badge.of(player)) for player in players]
    return {pk: tuple(each for each in badges if each[0] in followed)[:MAX_ONLINE] for pk, followed in follows.items()}


def _unfinished_duels(player_ids: Collection[int]) -> tuple[dict[int, list[Duel]], Counter[int]]:
    """Each player's, and how many more they have. Only those that can be shown, or that a limit counts, are read."""
    rows = live_duels_of(player_ids).order_by("opened_at")
    by_player = defaultdict(list)
    columns = "pk", "kind", "status", "host", "host_done_at", "guest", "guest_done_at"
    for pk, kind_name, status, *seats in rows.values_list(*columns):
        kind = all_kinds()[kind_name]
        for player_id, done_at in (seats[:2], seats[2:]):
            if player_id in player_ids:
                is_counted = kind.is_listed and (status == Status.WAITING or not done_at)
                by_player[player_id].append((not (kind.is_reserved or is_counted), not kind.is_listed, pk))
    wanted = {pk for own in by_player.values() for *_, pk in sorted(own, key=lambda each: each[:2])[:MAX_OWN_READ]}
    duels, more = defaultdict(list), Counter({player_id: len(own) for player_id, own in by_player.items()})
    for duel in with_players().filter(pk__in=wanted).order_by("opened_at") if wanted else ():
        for player_id in duel.player_ids:
            duels[player_id].append(duel)
            more[player_id] -= 1
    return duels, more


def _invitations(player_ids: Collection[int]) -> tuple[dict[int, list[Invitation]], dict[int, list[Invitation]]]:
    """By whom they are for, and by whom they are from."""
    received, sent = defaultdict(list), defaultdict(list)
    pending = Invitation.objects.pending().filter(Q(invitee__in=player_ids) | Q(host__in=player_ids))
    for invitation in pending.select_related("duel__host__rating", "invitee").order_by("pk"):
        received[invitation.invitee_id].append(invitation)
        sent[invitation.host_id].append(invitation)
    return received, sent


def _latest_results(player_ids: Collection[int]) -> dict[int, list[Result]]:
    recent = Result.objects.filter(on_record(), player__in=player_ids, ended_at__gte=timezone.now() - RESULTS_SHOWN_FOR)
    numbered = recent.annotate(place=Window(RowNumber(), partition_by="player", order_by="-ended_at"))
    results: dict[int, list[Result]] = defaultdict(list)
    for result in numbered.filter(place__lte=MAX_RESULTS).select_related("opponent__rating").order_by("-ended_at"):
        results[result.player_id].append(result)
    return results


def read_visitors_contents(visitor_id: int) -> VisitorsContents:
    results = Result.objects.filter(player=visitor_id).select_related("duel", "opponent__rating")
    latest = results.order_by("-ended_at")[:_MAX_VISITORS_RESULTS]
    duels, more = _unfinished_duels([visitor_id])
    return VisitorsContents(duels[visitor_id], list(latest), more[visitor_id])


def waiting_duels() -> QuerySet[Duel]:
    """Not those of a player who has just been shut out, which are about to be void."""
    return Duel.objects.filter(listed(), status=Status.WAITING, host__is_active=True, clock__in=Clock.values)


def open_tables(*conditions: Q, **values: object) -> list[OpenTable]:
    # Plain values: building a thousand model objects would take several times as long.
    waiting = waiting_duels().filter(*conditions, **values).order_by("-opened_at")
    host = ["host__username", "host__deleted_at", "host__rating__mu", "host__rating__provisional"]
    rows = waiting.values_list("pk", "host", "barred", "invited", "closed_to", *host, *TERM_NAMES)[:MAX_TABLES_READ]
    return [
        OpenTable(
            pk,
            host_id,
            Badge(None if deleted else name, round(mu), provisional),
            Terms(*terms),
            tuple(barred),
            invited,
            tuple(closed_to),
        )
        for pk, host_id, barred, invited, closed_to, name, deleted, mu, provisional, *terms in reversed(list(rows))
    ]


def with_pair_limits(tables: list[OpenTable]) -> list[OpenTable]:
    """Notes on a rated table who has reached the daily limit of rated duels with its host.

    That decides only whether a casual table of the same host comes first, so without one nothing is read.
    """
    rated, casual = ({table.host_id for table in tables if table.terms.rated is each} for each in (True, False))
    if not (hosts := rated & casual):
        return tables
    since, at_limit = timezone.now() - PAIR_LIMIT_PERIOD, defaultdict(list)
    # No index has `paired_at`. Going by results and live duels reads one day, however long a host's history is.
    ended = Duel.objects.filter(results__player__in=hosts, results__ended_at__gt=since)
    some, others = (
        duels.filter(rated=True, paired_at__gt=since).values_list("pk", "host", "guest")
        for duels in (ended, live_duels_of(hosts))
    )
    pairs = Counter(pair for _, host, guest in some.union(others) for pair in ((host, guest), (guest, host)))
    for host_id, player_id in sorted(pair for pair, duels in pairs.items() if duels >= MAX_RATED_PER_PAIR):
        at_limit[host_id].append(player_id)
    return [each._replace(at_limit_with=tuple(at_limit[each.host_id])) if each.terms.rated else each for each in tables]


def others_waiting(seeker: Seeker) -> OthersWaiting:
    """The waiting tables of other players, as far as the lobby would show them to this one."""
    on_quick_terms, on_other_terms = (
        Counter(obstacle(table, seeker) for table in open_tables(terms)) for terms in (QUICK_TERMS, ~QUICK_TERMS)
    )
    obstacles = on_quick_terms + on_other_terms
    return OthersWaiting(on_other_terms[""], on_quick_terms[""], bool(obstacles.keys() - {"", "own", "blocked"}))
