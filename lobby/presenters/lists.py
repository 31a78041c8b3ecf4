"""Renders the `parts` of lobby/lobby.html, both for the page's view and for its socket."""

from bisect import bisect_left
from functools import cache, partial
from typing import NamedTuple

from django.utils.safestring import SafeString

from accounts.players.badges import Badge
from accounts.players.blocks import BlockList
from config.live.fragments import Fragments, fragment, render_fragment
from duels.models import NEW_MU
from duels.models.terms import Terms
from duels.presenters.history import ResultRow
from duels.selectors.duels import skip_if_damaged
from duels.selectors.viewing import DuelView, view_of
from lobby.admission.obstacles import MAX_UNFINISHED_CARDS, Candidate, OpenTable, why_cannot_sit
from lobby.models import Challenge
from lobby.presenters.tiles import nearest, render_stack, stacks_of
from lobby.selectors import OwnContents, SharedContents

MAX_TILES = 24
MAX_INVITATIONS = 5
MAX_OWN_DUELS = 30
STRENGTH_STEP = 25  # Strengths are rounded to this when picking the nearest tables, so that viewers share a list.


class Viewer(NamedTuple):
    """What the shared lists need to know about who is looking. The defaults are for somebody who is not logged in."""

    language: str
    candidate: Candidate = Candidate()
    may_challenge: bool = False
    followed_online: tuple[tuple[int, Badge], ...] = ()

    @classmethod
    def of(cls, own: OwnContents, language: str) -> "Viewer":
        return cls(language, own.candidate, own.candidate.has_room, own.followed_online)


class ChallengeRow(NamedTuple):
    """A pending challenge as one of its players sees it. It is a plain value, so that its HTML can be cached."""

    id: str
    is_own: bool
    other: Badge | None  # None for a link
    terms: Terms
    is_rematch: bool

    @classmethod
    def of(cls, challenge: Challenge, player_id: int) -> "ChallengeRow":
        is_own = challenge.challenger_id == player_id
        other = challenge.opponent if is_own else challenge.challenger
        return cls(
            challenge.pk, is_own, Badge.of(other) if other else None, challenge.terms, bool(challenge.rematch_of_id)
        )


class SharedLists:
    """The lists that everyone sees. Each variant of a list is rendered once, and cached for the next viewer."""

    def __init__(self, shared: SharedContents) -> None:
        self.shared = shared
        self._hosts = {table.host_id for table in shared.tables}
        self._named_players = self._hosts.union(
            *(table.barred + table.closed_to + table.at_limit_with for table in shared.tables)
        )
        self._limits = sorted(
            {table.terms.max_strength for table in shared.tables if table.terms.max_strength is not None}
        )
        self._tables = cache(self._render_tables)
        self._online = cache(self._render_online)
        self._in_play = cache(partial(render_fragment, "lobby/live/in_play.html", rows=shared.in_play))

    def seen_by(self, viewer: Viewer) -> Fragments:
        """Whatever makes no difference to a list is left out of its arguments, so that more viewers share its HTML."""
        language, (player_id, strength, blocks, has_room) = viewer.language, viewer.candidate
        near = round((strength or NEW_MU) / STRENGTH_STEP) * STRENGTH_STEP if len(self._hosts) > MAX_TILES else 0
        blocked_hosts = blocks.players & self._hosts
        equivalent = Candidate(
            id=player_id if player_id in self._named_players else None,
            strength=None if strength is None else self._lowest_equivalent(strength),
            blocks=BlockList(blocked_hosts, blocks.spared_tables) if blocked_hosts else BlockList(),
            has_room=has_room,
        )
        unavailable = (
            frozenset(self.shared.online.keys() & {player_id, *blocks.players}) if viewer.may_challenge else None
        )
        return {
            "tables": self._tables(language, equivalent, near),
            "online": self._online(language, unavailable, viewer.followed_online),
            "in_play": self._in_play(language),
        }

    def _lowest_equivalent(self, strength: int) -> int:
        """The lowest strength that is admitted to exactly the same tables as this one."""
        passed = bisect_left(self._limits, strength)
        return self._limits[passed - 1] + 1 if passed else 0

    def _render_tables(self, language: str, candidate: Candidate, near: int) -> SafeString:
        stacks = stacks_of(self.shared.tables, candidate)
        shown = nearest(stacks, MAX_TILES, near)
        more = sum(len(stack) for host_id, stack in stacks.items() if host_id not in shown)
        rendered = tuple(render_stack(host_id, stack, language) for host_id, stack in shown.items())
        return render_fragment(
            "lobby/live/tables.html", language, stacks=rendered, more=more, is_logged_out=candidate.strength is None
        )

    def _render_online(
        self, language: str, unavailable: frozenset[int] | None, followed: tuple[tuple[int, Badge], ...]
    ) -> SafeString:
        """`unavailable` is None if the viewer can challenge nobody. Followed players come first."""
        first = dict(followed)
        rows = tuple(
            fragment(
                "lobby/live/online_player.html",
                language,
                player=badge,
                is_followed=pk in first,
                can_challenge=unavailable is not None and pk not in unavailable,
            )
            for pk, badge in (first | self.shared.online).items()
        )
        return render_fragment("lobby/live/online.html", language, rows=rows, count=self.shared.online_count)


def render_tournaments(language: str) -> SafeString:
    """A template tag of the tournaments app makes one query, so this must not run on the event loop."""
    return render_fragment("lobby/live/tournaments.html", language, language_code=language)


def render_own_lists(own: OwnContents, language: str) -> Fragments:
    """The parts of the lobby that are different for each player."""
    return {
        "start": fragment(
            "lobby/live/start.html", language, has_room=own.candidate.has_room, limit=MAX_UNFINISHED_CARDS
        ),
        "my_duels": _my_duels(own, language),
        "invitations": _invitations(own, language),
        "results": fragment("lobby/live/results.html", language, rows=tuple(map(ResultRow.of, own.results))),
    }


def _invitations(own: OwnContents, language: str) -> SafeString:
    """The challenges and invitations that wait for the player's answer, and the challenges that they have sent."""
    candidate, rows = own.candidate, [ChallengeRow.of(each, own.player_id) for each in own.challenges]
    received = [row for row in rows if not row.is_own]
    shown = tuple(received[:MAX_INVITATIONS])
    invited_to = [OpenTable.of(each.duel) for each in own.invitations[: MAX_INVITATIONS - len(shown)]]
    return fragment(
        "lobby/live/invitations.html",
        language,
        received=shown,
        obstacle="" if candidate.has_room else "too_many_cards",
        invitations=tuple((table, why_cannot_sit(table, candidate)) for table in invited_to),
        more=len(received) + len(own.invitations) - len(shown) - len(invited_to),
        sent=tuple(row for row in rows if row.is_own),
    )


def _my_duels(own: OwnContents, language: str) -> SafeString:
    views = []
    for duel in own.duels:
        with skip_if_damaged(duel.pk):
            views.append(view_of(duel, own.player_id))
    rows, waiting = [], [view.id for view in views if not view.other.player]
    for view in sorted(views, key=_urgency)[:MAX_OWN_DUELS]:
        invitees = ", ".join(each.invitee.username for each in own.sent_invitations if each.duel_id == view.id)
        with skip_if_damaged(view.id):
            rows.append(_my_duel(view, waiting.index(view.id) + 1 if view.id in waiting else 0, invitees, language))
    counts = {"more": len(views) - len(rows) + own.more_duels, "damaged": len(own.duels) - len(views)}
    return fragment("lobby/live/my_duels.html", language, rows=tuple(rows), **counts)


def _urgency(view: DuelView) -> tuple[bool, ...]:
    return not view.kind.has_forfeits, not view.kind.is_listed, not view.playing


def _my_duel(view: DuelView, number: int, invitees: str, language: str) -> SafeString:
    """`number` tells the player's waiting tables apart. It counts them in the order in which they were opened."""
    return fragment(
        "lobby/live/my_duel.html",
        language,
        duel_id=view.id,
        kind=view.kind,
        opponent=view.other.player,
        terms=None if view.other.player else view.terms,
        number=number,
        invitees=invitees,
        own_round=view.own.visible.round_number,
        other_round=view.other.visible.round_number,
        deadline=view.own.deadline_ms,
    )
