"""The lobby's lists, as one viewer sees them."""

from bisect import bisect_left
from functools import cache
from typing import NamedTuple

from django.utils import translation
from django.utils.safestring import SafeString

from accounts.players.badges import Badge
from accounts.players.blocks import Apart
from config.live.fragments import Fragments, fragment, render_fragment
from config.web.refusals import why_not
from duels.models import NEW_MU
from duels.presenters.history import ResultRow
from duels.selectors.damage import passing_over_damage
from duels.selectors.viewing import DuelView, view_of
from lobby.admission.checks import check_may_host
from lobby.admission.obstacles import OpenTable, Seeker, leaves_room, obstacle
from lobby.presenters.tiles import nearest, stacks_of
from lobby.selectors import OwnContents, SharedContents, VisitorsContents

MAX_TILES = 24
MAX_INVITATIONS = 5
MAX_OWN_DUELS = 30
STRENGTH_STEP = 25  # viewers this near in strength are shown the same tables
NOBODY: frozenset[int] = frozenset()


class Viewer(NamedTuple):
    language: str
    player_id: int | None = None
    strength: int | None = None
    apart: frozenset[int] = NOBODY
    spared_tables: frozenset[str] = frozenset()
    has_room: bool = True
    may_host: bool = True
    followed_online: tuple[tuple[int, Badge], ...] = ()

    @classmethod
    def of(cls, own: OwnContents, player_id: int, language: str) -> "Viewer":
        limits = leaves_room(own.duels, player_id), not why_not(check_may_host, own.duels, player_id)
        return cls(language, player_id, own.strength, own.apart, own.spared_tables, *limits, own.followed_online)

    @property
    def as_seeker(self) -> Seeker:
        return Seeker(self.player_id, self.strength, Apart(self.apart, self.spared_tables), self.has_room)


class SharedLists:
    """Each different list is rendered once, for all the viewers who get it."""

    def __init__(self, shared: SharedContents) -> None:
        self.shared = shared
        self._hosts = {table.host_id for table in shared.tables}
        self._concerned = self._hosts.union(
            *(table.barred + table.closed_to + table.at_limit_with for table in shared.tables)
        )
        self._limits = sorted(
            {table.terms.max_strength for table in shared.tables if table.terms.max_strength is not None}
        )
        self._tables = cache(self._render_tables)
        self._online = cache(self._render_online)
        self._in_play = cache(self._render_in_play)

    def seen_by(self, viewer: Viewer) -> Fragments:
        """Only what makes a difference to a list goes into its key."""
        language, player_id, strength, apart, *_ = viewer
        near = round((strength or NEW_MU) / STRENGTH_STEP) * STRENGTH_STEP if len(self._hosts) > MAX_TILES else 0
        blocked_hosts = apart & self._hosts
        alike = Seeker(
            id=player_id if player_id in self._concerned else None,
            strength=None if strength is None else self._weakest_alike(strength),
            apart=Apart(blocked_hosts, viewer.spared_tables) if blocked_hosts else Apart(),
            has_room=viewer.has_room,
        )
        may_invite = player_id and viewer.may_host
        out_of_reach = frozenset(self.shared.online.keys() & {player_id, *apart}) if may_invite else None
        return {
            "tables": self._tables(language, alike, near),
            "online": self._online(language, out_of_reach, viewer.followed_online),
            "in_play": self._in_play(language),
        }

    def _weakest_alike(self, strength: int) -> int:
        """The lowest strength that the same tables shut out."""
        passed = bisect_left(self._limits, strength)
        return self._limits[passed - 1] + 1 if passed else 0

    def _render_tables(self, language: str, seeker: Seeker, near: int) -> SafeString:
        stacks = stacks_of(self.shared.tables, seeker)
        shown = nearest(stacks, MAX_TILES, near)
        more = sum(len(stack.tables) for stack in stacks) - sum(len(stack.tables) for stack in shown)
        drawn = tuple(stack.drawn(language) for stack in shown)
        return render_fragment(
            "lobby/live/tables.html", language, stacks=drawn, more=more, is_visitor=seeker.strength is None
        )

    def _render_online(
        self, language: str, out_of_reach: frozenset[int] | None, followed: tuple[tuple[int, Badge], ...]
    ) -> SafeString:
        first = dict(followed)
        rows = tuple(
            fragment(
                "lobby/live/online_player.html",
                language,
                player=badge,
                is_followed=pk in first,
                can_invite=out_of_reach is not None and pk not in out_of_reach,
            )
            for pk, badge in (first | self.shared.online).items()
        )
        return render_fragment("lobby/live/online.html", language, rows=rows, count=self.shared.online_count)

    def _render_in_play(self, language: str) -> SafeString:
        return render_fragment("lobby/live/in_play.html", language, rows=self.shared.in_play)


def render_tournaments(language: str) -> SafeString:
    """Its template's tag reads the database, so this must not run on the event loop."""
    return render_fragment("lobby/live/tournaments.html", language, language_code=language)


def render_own_lists(own: OwnContents, player_id: int, language: str) -> Fragments:
    viewer = Viewer.of(own, player_id, language)
    invited_to = [OpenTable.of(each.duel) for each in own.invitations[:MAX_INVITATIONS]]
    pending = tuple((table, obstacle(table, viewer.as_seeker)) for table in invited_to)
    with translation.override(language):
        why_not_host = str(why_not(check_may_host, own.duels, player_id) or "")
    return {
        "start": fragment("lobby/live/start.html", language, has_room=viewer.has_room, why_not_host=why_not_host),
        "mine": _my_duels(own, player_id, language),
        "invitations": fragment(
            "lobby/live/invitations.html", language, rows=pending, more=len(own.invitations) - len(pending)
        ),
        "results": fragment("lobby/live/results.html", language, rows=tuple(map(ResultRow.of, own.results))),
    }


def render_visitors_lists(own: VisitorsContents, visitor_id: int, language: str) -> Fragments:
    return {
        "mine": _my_duels(own, visitor_id, language),
        "results": fragment("lobby/live/results.html", language, rows=tuple(map(ResultRow.of, own.results))),
    }


def _my_duels(own: OwnContents | VisitorsContents, player_id: int, language: str) -> SafeString:
    views, sent = [], own.sent if isinstance(own, OwnContents) else ()
    for duel in own.duels:
        with passing_over_damage(duel.pk):
            views.append(view_of(duel, player_id))
    rows, waiting = [], [view.id for view in views if not view.other.player]
    for view in sorted(views, key=_urgency)[:MAX_OWN_DUELS]:
        invitees = ", ".join(each.invitee.username for each in sent if each.duel_id == view.id)
        with passing_over_damage(view.id):
            rows.append(_my_duel(view, waiting.index(view.id) + 1 if view.id in waiting else 0, invitees, language))
    counts = {"more": len(views) - len(rows) + own.more_duels, "damaged": len(own.duels) - len(views)}
    return fragment("lobby/live/my_duels.html", language, rows=tuple(rows), **counts)


def _urgency(view: DuelView) -> tuple[bool, ...]:
    return not view.kind.is_reserved, not view.kind.is_listed, not view.playing


def _my_duel(view: DuelView, number: int, invitees: str, language: str) -> SafeString:
    """`number` counts the player's waiting tables, in the order of opening."""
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
