"""The lobby's lists, as one viewer sees them."""

import heapq

from django.utils.safestring import SafeString

from accounts.live.fragments import Fragments, fragment, render_fragment
from accounts.models import NEW_MU
from duels.presenters.history import ResultRow
from duels.sight import view_of
from lobby.selectors import Lobby, OpenTable

MAX_TILES = 36


def lists(lobby: Lobby, viewer_id: int | None, language: str) -> Fragments:
    results = tuple(ResultRow.of(result) for result in lobby.results.get(viewer_id or 0, []))
    return {
        "tables": _tables(lobby, viewer_id, language),
        "mine": _mine(lobby, viewer_id, language),
        "results": fragment("lobby/results.html", language, rows=results),
    }


def _tables(lobby: Lobby, viewer_id: int | None, language: str) -> SafeString:
    strength = lobby.strengths.get(viewer_id) if viewer_id else None

    def obstacle(table: OpenTable) -> str:
        if table.host_id == viewer_id:
            return "own"
        if viewer_id in table.barred:
            return "barred"
        return "" if strength is None or table.terms.admits(strength) else "too_strong"

    def distance(table: OpenTable) -> tuple[bool, bool, float]:
        why = obstacle(table)
        return why != "own", bool(why), abs(table.host.strength - (strength or NEW_MU))

    # The nearest in strength are chosen, but keep their order, so that tiles do not jump about.
    chosen = {table.id for table in heapq.nsmallest(MAX_TILES, lobby.tables, key=distance)}
    tiles = tuple(
        fragment("lobby/tile.html", language, table=table, obstacle=obstacle(table))
        for table in lobby.tables
        if table.id in chosen
    )
    return render_fragment("lobby/tables.html", language, tiles=tiles, more=len(lobby.tables) - len(tiles))


def _mine(lobby: Lobby, viewer_id: int | None, language: str) -> SafeString:
    views = [view_of(duel, viewer_id) for duel in lobby.duels.get(viewer_id or 0, [])]
    rows = tuple(
        fragment(
            "lobby/my_duel.html",
            language,
            duel_id=view.id,
            opponent=view.other.player,
            own_round=view.own.sight.round_number,
            other_round=view.other.sight.round_number,
            deadline=view.own.deadline_ms,
        )
        for view in sorted(views, key=lambda view: not view.playing)
    )
    return fragment("lobby/my_duels.html", language, rows=rows)
