"""What the lobby shows, read in a fixed number of queries for any number of viewers."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.models import User
from accounts.players.badges import Badge
from accounts.players.blocks import BlockList, blocks_of
from accounts.players.following import follows_of
from config.live.presence import presence
from duels.kinds import all_kinds
from duels.models import Duel, Rating, Result, Status
from duels.models.terms import TERM_NAMES, Clock, Terms
from duels.selectors.duels import listed, live_duels_of, with_players
from lobby.admission.checks import MAX_RATED_PER_PAIR, PAIR_LIMIT_PERIOD
from lobby.admission.obstacles import Candidate, OpenTable, has_room_for_a_card, why_cannot_sit
from lobby.models import Challenge, Invitation

MAX_TABLES_READ = 2000
MAX_IN_PLAY = 12
MAX_ONLINE = 30
MAX_PEOPLE = 3
MAX_PROGRAMS = 40
MAX_OWN_READ = 40  # enough for all the duels that are shown, and all that count toward a limit
MAX_VISITORS_RESULTS = 20
SAMPLE_SIZE = 1000  # of the players online, for `count_admitted`
# The tables at which quick play sits down. Either short clock and either bonus are close enough to the defaults.
QUICK_TERMS = Q(rated=Terms().rated, jokers=Terms().jokers, blind=Terms().blind, clock__in=[Clock.FAST, Clock.NORMAL])


class OnlineProgram(NamedTuple):
    owner_id: int | None
    owner_name: str
    badge: Badge


class SharedContents(NamedTuple):
    """What the lobby shows to everyone."""

    tables: list[OpenTable]  # the oldest first
    in_play: tuple[tuple[str, Badge, Badge, bool], ...]  # the duel's id, host, guest, and whether it is blind
    online: dict[int, Badge]  # by id, the players who came online most recently
    online_count: int
    programs: tuple[OnlineProgram, ...]


class OwnContents(NamedTuple):
    """What only one player's lobby shows. The defaults are for a visitor, who has only duels."""

    player_id: int
    duels: list[Duel]  # unfinished
    more_duels: int  # how many further unfinished duels were not read
    strength: int | None = None
    blocks: BlockList = BlockList()
    invitations: Sequence[Invitation] = ()
    sent_invitations: Sequence[Invitation] = ()
    challenges: Sequence[Challenge] = ()  # pending, both received and sent, the newest first
    followed_online: tuple[tuple[int, Badge], ...] = ()

    @property
    def candidate(self) -> Candidate:
        return Candidate(self.player_id, self.strength, self.blocks, has_room_for_a_card(self.duels, self.player_id))


class OthersWaiting(NamedTuple):
    on_other_terms: int  # the tables that the player could join, but that quick play does not consider
    on_quick_terms: int  # those that it does consider: they had a pending invitation, or were opened later
    any_closed: bool  # whether there is a table that the player cannot join


def read_shared_contents() -> SharedContents:
    online_ids = presence.latest(MAX_ONLINE)
    latest_online = User.objects.filter(pk__in=online_ids, is_active=True).select_related("rating")
    online = {player.pk: Badge.of(player) for player in latest_online.order_by("name_key")}
    in_play = with_players().filter(listed(), status=Status.PLAYING).exclude(host_moves="", guest_moves="")
    in_play = in_play.filter(Q(host__is_bot=False) | Q(guest__is_bot=False))  # Two programs could fill the list.
    latest = in_play.order_by("-opened_at")[:MAX_IN_PLAY]
    return SharedContents(
        tables=annotate_pair_limits(open_tables()),
        in_play=tuple(
            (duel.pk, Badge.of(duel.host), Badge.of(duel.guest), duel.blind)
            for duel in latest
            if duel.host and duel.guest
        ),
        online=online,
        online_count=len(online) + max(0, presence.count() - MAX_ONLINE),
        programs=_open_programs(),
    )


def _open_programs() -> tuple[OnlineProgram, ...]:
    """The oldest accounts come first, so that nobody moves up the list by picking a name or by reconnecting."""
    if not (online_ids := presence.programs()):
        return ()
    online = User.objects.filter(pk__in=online_ids, is_active=True, access__takes_challenges=True)
    oldest = online.select_related("rating", "owner").order_by("pk")[:MAX_PROGRAMS]
    return tuple(OnlineProgram(each.owner_id, str(each.owner), Badge.of(each)) for each in oldest)


def count_admitted(terms: Terms, player_id: int) -> tuple[int, int]:
    """How many other players online these terms admit, and how many are online. A large count is an estimate."""
    others = Rating.objects.filter(pk__in=presence.latest(SAMPLE_SIZE), player__is_active=True).exclude(pk=player_id)
    admitted = [terms.admits(round(mu)) for mu in others.values_list("mu", flat=True)]
    online = len(admitted) + max(0, presence.count() - SAMPLE_SIZE)
    return round(sum(admitted) * online / max(1, len(admitted))), online


def read_own_contents(player_ids: Collection[int]) -> dict[int, OwnContents]:
    blocks, (duels, more) = blocks_of(player_ids), _unfinished_duels(player_ids)
    received, sent = _invitations(player_ids)
    challenges, followed = _challenges(player_ids), _followed_online(player_ids)
    return {
        pk: OwnContents(
            player_id=pk,
            duels=duels[pk],
            more_duels=more[pk],
            strength=round(mu),
            blocks=blocks[pk],
            invitations=received[pk],
            sent_invitations=sent[pk],
            challenges=challenges[pk],
            followed_online=followed.get(pk, ()),
        )
        for pk, mu in Rating.objects.filter(pk__in=player_ids).values_list("pk", "mu")
    }


def _followed_online(player_ids: Collection[int]) -> dict[int, tuple[tuple[int, Badge], ...]]:
    """For each player, the players online whom they follow. `SharedContents.online` may be too short to have them."""
    follows = follows_of(player_ids)
    online = set(filter(presence.has, set().union(*follows.values())))
    players = User.objects.filter(pk__in=online, is_active=True).select_related("rating").order_by("name_key")
    badges = [(player.pk, Badge.of(player)) for player in players]
    return {pk: tuple(each for each in badges if each[0] in followed)[:MAX_ONLINE] for pk, followed in follows.items()}


def _unfinished_duels(player_ids: Collection[int]) -> tuple[dict[int, list[Duel]], Counter[int]]:
    """Each player's unfinished duels, and the number of those that were left out.

    A player may have hundreds, so only `MAX_OWN_READ` are loaded: first those of a tournament, and
    those that count toward a limit, then the other listed ones.
    """
    rows = live_duels_of(player_ids).order_by("opened_at")
    by_player = defaultdict(list)
    columns = "pk", "kind", "status", "host", "host_done_at", "guest", "guest_done_at"
    for pk, kind_name, status, *seats in rows.values_list(*columns):
        kind = all_kinds()[kind_name]
        for player_id, done_at in (seats[:2], seats[2:]):
            if player_id in player_ids:
                uses_the_limit = kind.is_listed and (status == Status.WAITING or not done_at)
                by_player[player_id].append((not (kind.has_forfeits or uses_the_limit), not kind.is_listed, pk))
    wanted = {pk for own in by_player.values() for *_, pk in sorted(own, key=lambda each: each[:2])[:MAX_OWN_READ]}
    duels, more = defaultdict(list), Counter({player_id: len(own) for player_id, own in by_player.items()})
    for duel in with_players().filter(pk__in=wanted).order_by("opened_at") if wanted else ():
        for player_id in duel.player_ids:
            duels[player_id].append(duel)
            more[player_id] -= 1
    return duels, more


def _invitations(player_ids: Collection[int]) -> tuple[dict[int, list[Invitation]], dict[int, list[Invitation]]]:
    """The pending invitations, grouped by invitee and grouped by host."""
    received, sent = defaultdict(list), defaultdict(list)
    pending = Invitation.objects.pending().filter(Q(invitee__in=player_ids) | Q(host__in=player_ids))
    for invitation in pending.select_related("duel__host__rating", "invitee").order_by("pk"):
        received[invitation.invitee_id].append(invitation)
        sent[invitation.host_id].append(invitation)
    return received, sent


def _challenges(player_ids: Collection[int]) -> dict[int | None, list[Challenge]]:
    by_player = defaultdict(list)
    # With `pending()` or an ORDER BY, SQLite would read every pending challenge on the site, by date.
    state = Challenge.State.PENDING
    theirs = Q(challenger__in=player_ids, state=state) | Q(opponent__in=player_ids, state=state)
    pending = Challenge.objects.filter(theirs).select_related("challenger__rating", "opponent__rating")
    for challenge in sorted(pending, key=lambda each: each.sent_at, reverse=True):
        for player_id in (challenge.challenger_id, challenge.opponent_id) if challenge.is_pending else ():
            by_player[player_id].append(challenge)
    return by_player


def read_visitors_contents(visitor_id: int) -> OwnContents:
    duels, more = _unfinished_duels([visitor_id])
    return OwnContents(visitor_id, duels[visitor_id], more[visitor_id])


def visitors_results(visitor_id: int) -> QuerySet[Result]:
    """A visitor has no page with their history, so their lobby shows it."""
    results = Result.objects.filter(player=visitor_id).select_related("duel", "opponent__rating")
    return results.order_by("-ended_at")[:MAX_VISITORS_RESULTS]


def waiting_duels() -> QuerySet[Duel]:
    """The duels that wait for a guest. Those of a deactivated host are left out, since they are about to end."""
    return Duel.objects.filter(listed(), status=Status.WAITING, host__is_active=True, clock__in=Clock.values)


def open_tables(*conditions: Q, **values: object) -> list[OpenTable]:
    # This reads plain values, because building a thousand model objects would take several times as long.
    waiting = waiting_duels().filter(*conditions, **values).order_by("-opened_at")
    host = ["host__username", "host__deleted_at", "host__rating__mu", "host__rating__provisional", "host__face"]
    rows = waiting.values_list("pk", "host", "barred", "invited", "closed_to", *host, *TERM_NAMES)[:MAX_TABLES_READ]
    return [
        OpenTable(
            pk,
            host_id,
            Badge(None if deleted else name, round(mu), provisional, chosen_face=face),
            Terms(*terms),
            tuple(barred),
            invited,
            tuple(closed_to),
        )
        for pk, host_id, barred, invited, closed_to, name, deleted, mu, provisional, face, *terms in list(rows)[::-1]
    ]


def annotate_pair_limits(tables: list[OpenTable]) -> list[OpenTable]:
    """Fill in `at_limit_with`: the players who have reached the daily limit of rated duels with a table's host.

    It only serves to show them the host's casual table first, so hosts without a casual table are skipped.
    """
    rated, casual = ({table.host_id for table in tables if table.terms.rated is each} for each in (True, False))
    if not (hosts := rated & casual):
        return tables
    since, at_limit = timezone.now() - PAIR_LIMIT_PERIOD, defaultdict(list)
    # No index has `paired_at`. Going by results and live duels reads one day, however long a host's history is.
    ended = Duel.objects.filter(results__player__in=hosts, results__ended_at__gt=since)
    ended_rows, live_rows = (
        duels.filter(rated=True, paired_at__gt=since).values_list("pk", "host", "guest")
        for duels in (ended, live_duels_of(hosts))
    )
    pairs = Counter(pair for _, host, guest in ended_rows.union(live_rows) for pair in ((host, guest), (guest, host)))
    for host_id, player_id in sorted(pair for pair, duels in pairs.items() if duels >= MAX_RATED_PER_PAIR):
        at_limit[host_id].append(player_id)
    return [each._replace(at_limit_with=tuple(at_limit[each.host_id])) if each.terms.rated else each for each in tables]


def others_waiting(candidate: Candidate) -> OthersWaiting:
    """Count the waiting tables of other players. Tables that a block hides from the candidate do not count."""
    on_quick_terms, on_other_terms = (
        Counter(why_cannot_sit(table, candidate) for table in open_tables(terms))
        for terms in (QUICK_TERMS, ~QUICK_TERMS)
    )
    obstacles = on_quick_terms + on_other_terms
    return OthersWaiting(on_other_terms[""], on_quick_terms[""], bool(obstacles.keys() - {"", "own", "blocked"}))
