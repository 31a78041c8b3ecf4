"""Renders the `parts` of lobby/lobby.html and lobby/watch.html, both for their views and for their sockets."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cache, partial
from typing import NamedTuple

from django.utils.safestring import SafeString

from accounts.players.badges import Badge
from accounts.players.blocks import BlockList
from config.live.fragments import Fragments, fragment, render_fragment
from config.live.presence import presence
from duels.models import NEW_MU
from lobby.admission.obstacles import MAX_UNFINISHED_CARDS, Candidate
from lobby.presenters.tiles import Stack, can_be_joined, nearest, render_stack, stacks_of
from lobby.presenters.waiting import render_waiting
from lobby.selectors import OwnContents, SharedContents

MAX_TILES = 24
PROGRAMS_SHOWN = 3  # The others are folded away.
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

    def in_the_lobby(self, viewer: Viewer) -> Fragments:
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
        count = fragment("lobby/live/online_count.html", language, count=self.shared.online_count)
        allowed = tuple(each for each in self.shared.programs if not blocks.covers_programs_of(each.owner_id))
        programs = fragment(
            "lobby/live/programs.html", language, first=allowed[:PROGRAMS_SHOWN], more=allowed[PROGRAMS_SHOWN:]
        )
        return self._tables(language, equivalent, near) | {"online_count": count, "programs": programs}

    def to_watch(self, viewer: Viewer) -> Fragments:
        player_id, blocks = viewer.candidate.id, viewer.candidate.blocks
        unavailable = (
            frozenset(self.shared.online.keys() & {player_id, *blocks.players}) if viewer.may_challenge else None
        )
        return {
            "online": self._online(viewer.language, unavailable, viewer.followed_online),
            "in_play": self._in_play(viewer.language),
        }

    def _lowest_equivalent(self, strength: int) -> int:
        """The lowest strength that is admitted to exactly the same tables as this one."""
        passed = bisect_left(self._limits, strength)
        return self._limits[passed - 1] + 1 if passed else 0

    def _render_tables(self, language: str, candidate: Candidate, near: int) -> Fragments:
        """The hosts whom the viewer can join, and apart from them the others, which include the viewer."""
        stacks = stacks_of(self.shared.tables, candidate)
        shown, total = nearest(stacks, MAX_TILES, near), sum(map(len, stacks.values()))
        joinable = {host_id: stack for host_id, stack in shown.items() if can_be_joined(stack)}
        others = {host_id: stack for host_id, stack in shown.items() if host_id not in joinable}

        def render(element_id: str, part: dict[int, Stack], is_cut: bool) -> SafeString:
            rendered = tuple(render_stack(host_id, stack, language) for host_id, stack in part.items())
            values = {"id": element_id, "stacks": rendered, "total": total, "is_cut": is_cut}
            return render_fragment("lobby/live/tables.html", language, **values)

        is_cut = len(shown) < len(stacks)
        return {
            "tables": render("tables", joinable, is_cut),
            "other_tables": render("other-tables", others, is_cut and not joinable),
        }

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


def render_own_lists(own: OwnContents, language: str) -> Fragments:
    """The parts of the lobby that are different for each player."""
    has_room = own.candidate.has_room
    return {
        "start": fragment("lobby/live/start.html", language, has_room=has_room, limit=MAX_UNFINISHED_CARDS),
        "waiting": render_waiting(own, language),
    }


def render_presence(player_ids: Iterable[int], language: str) -> Fragments:
    """The word "Online" beside each name under "My people"."""
    return {
        f"presence-{pk}": fragment("lobby/live/presence.html", language, player_id=pk, is_online=presence.has(pk))
        for pk in player_ids
    }
