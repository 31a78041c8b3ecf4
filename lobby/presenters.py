"""The lobby's lists, as one viewer sees them."""

import heapq
from bisect import bisect_left
from functools import cache
from typing import NamedTuple

from django.utils.safestring import SafeString

from accounts.badges import Badge
from accounts.live.fragments import Fragments, fragment, render_fragment
from accounts.models import NEW_MU
from duels.presenters.history import ResultRow
from duels.sight import DuelView, view_of
from lobby.selectors import Affairs, Hall, OpenTable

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


class HallLists:
    """Each different list is rendered once, for all the viewers who get it."""

    def __init__(self, hall: Hall) -> None:
        self.hall = hall
        self._hosts = {table.host_id for table in hall.tables}
        self._concerned = self._hosts.union(*(table.barred for table in hall.tables))
        self._limits = sorted(
            {table.terms.max_strength for table in hall.tables if table.terms.max_strength is not None}
        )
        self._tables = cache(self._render_tables)
        self._online = cache(self._render_online)
        self._in_play = cache(self._render_in_play)

    def seen_by(self, viewer: Viewer) -> Fragments:
        """Only what makes a difference to a list goes into its key."""
        language, player_id, strength, apart = viewer
        near = round((strength or NEW_MU) / STRENGTH_STEP) * STRENGTH_STEP if len(self.hall.tables) > MAX_TILES else 0
        limits_passed = None if strength is None else bisect_left(self._limits, strength)
        me = player_id if player_id in self._concerned else None
        out_of_reach = frozenset(self.hall.online.keys() & {player_id, *apart}) if player_id else None
        return {
            "tables": self._tables(language, me, near, limits_passed, apart & self._hosts),
            "online": self._online(language, out_of_reach),
            "in_play": self._in_play(language),
        }

    def _render_tables(
        self, language: str, me: int | None, near: int, limits_passed: int | None, apart: frozenset[int]
    ) -> SafeString:
        tables = [table for table in self.hall.tables if table.host_id not in apart]
        too_low = set(self._limits[: limits_passed or 0])

        def obstacle(table: OpenTable) -> str:
            if table.host_id == me:
                return "own"
            if me in table.barred:
                return "barred"
            return "too_strong" if table.terms.max_strength in too_low else ""

        def distance(table: OpenTable) -> tuple[bool, bool, float]:
            why = obstacle(table)
            return why != "own", bool(why), abs(table.host.strength - near)

        # The nearest in strength are chosen, but keep their order, so that tiles do not jump about.
        chosen = {table.id for table in heapq.nsmallest(MAX_TILES, tables, key=distance)}
        tiles = [
            fragment("lobby/tile.html", language, table=table, obstacle=obstacle(table))
            for table in tables
            if table.id in chosen
        ]
        more, is_visitor = len(tables) - len(tiles), limits_passed is None
        return render_fragment("lobby/tables.html", language, tiles=tuple(tiles), more=more, is_visitor=is_visitor)

    def _render_online(self, language: str, out_of_reach: frozenset[int] | None) -> SafeString:
        rows = tuple(
            fragment(
                "lobby/online_player.html",
                language,
                player=badge,
                can_invite=out_of_reach is not None and pk not in out_of_reach,
            )
            for pk, badge in self.hall.online.items()
        )
        return render_fragment("lobby/online.html", language, rows=rows, count=self.hall.online_count)

    def _render_in_play(self, language: str) -> SafeString:
        return render_fragment("lobby/in_play.html", language, rows=self.hall.in_play)


def own_lists(affairs: Affairs, player_id: int, language: str) -> Fragments:
    pending = tuple(
        (each.duel_id, Badge.of(each.host), each.duel.terms) for each in affairs.invitations[:MAX_INVITATIONS]
    )
    views = sorted((view_of(duel, player_id) for duel in affairs.duels), key=_urgency)[:MAX_OWN_DUELS]
    return {
        "mine": fragment("lobby/my_duels.html", language, rows=tuple(_my_duel(view, language) for view in views)),
        "invitations": fragment("lobby/invitations.html", language, rows=pending),
        "results": fragment("lobby/results.html", language, rows=tuple(map(ResultRow.of, affairs.results))),
    }


def _my_duel(view: DuelView, language: str) -> SafeString:
    return fragment(
        "lobby/my_duel.html",
        language,
        duel_id=view.id,
        opponent=view.other.player,
        own_round=view.own.sight.round_number,
        other_round=view.other.sight.round_number,
        deadline=view.own.deadline_ms,
    )


def _urgency(view: DuelView) -> tuple[bool, bool]:
    return bool(view.other.player and view.other.player.is_bot), not view.playing
