"""The lobby's lists, as one viewer sees them."""

import heapq
from functools import lru_cache

from django.utils.safestring import SafeString

from accounts.badges import Badge
from accounts.live.fragments import Fragments, fragment, render_fragment
from accounts.models import NEW_MU
from duels.presenters.history import ResultRow
from duels.sight import DuelView, view_of
from lobby.selectors import Lobby, OpenTable

MAX_TILES = 24
MAX_INVITATIONS = 5
MAX_OWN_DUELS = 30

# The same for every viewer of one batch, and seldom for the next.
_shared_list = lru_cache(maxsize=8)(render_fragment)


def lists(lobby: Lobby, viewer_id: int | None, language: str) -> Fragments:
    results = tuple(ResultRow.of(result) for result in lobby.results.get(viewer_id or 0, []))
    return {
        "tables": _tables(lobby, viewer_id, language),
        "mine": _mine(lobby, viewer_id, language),
        "invitations": _invitations(lobby, viewer_id, language),
        "in_play": _in_play(lobby, language),
        "online": _online(lobby, viewer_id, language),
        "results": fragment("lobby/results.html", language, rows=results),
    }


def _tables(lobby: Lobby, viewer_id: int | None, language: str) -> SafeString:
    strength = lobby.strengths.get(viewer_id) if viewer_id else None

    apart = lobby.apart.get(viewer_id or 0, ())
    tables = [table for table in lobby.tables if table.host_id not in apart]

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
    chosen = {table.id for table in heapq.nsmallest(MAX_TILES, tables, key=distance)}
    tiles = tuple(
        fragment("lobby/tile.html", language, table=table, obstacle=obstacle(table))
        for table in tables
        if table.id in chosen
    )
    return render_fragment(
        "lobby/tables.html", language, tiles=tiles, more=len(tables) - len(tiles), is_visitor=not viewer_id
    )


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
        for view in sorted(views, key=_urgency)[:MAX_OWN_DUELS]
    )
    return fragment("lobby/my_duels.html", language, rows=rows)


def _urgency(view: DuelView) -> tuple[bool, bool]:
    return bool(view.other.player and view.other.player.is_bot), not view.playing


def _invitations(lobby: Lobby, viewer_id: int | None, language: str) -> SafeString:
    pending = lobby.invitations.get(viewer_id or 0, [])[:MAX_INVITATIONS]
    rows = tuple((each.duel_id, Badge.of(each.host), each.duel.terms) for each in pending)
    return fragment("lobby/invitations.html", language, rows=rows)


def _in_play(lobby: Lobby, language: str) -> SafeString:
    rows = tuple((duel.pk, *(Badge.of(seat.player) for seat in duel.seats if seat.player)) for duel in lobby.in_play)
    return _shared_list("lobby/in_play.html", language, rows=rows)


def _online(lobby: Lobby, viewer_id: int | None, language: str) -> SafeString:
    out_of_reach = {viewer_id, *lobby.apart.get(viewer_id or 0, ())}
    rows = tuple(
        fragment(
            "lobby/online_player.html", language, player=badge, can_invite=bool(viewer_id) and pk not in out_of_reach
        )
        for pk, badge in lobby.online.items()
    )
    return render_fragment("lobby/online.html", language, rows=rows, count=lobby.online_count)
