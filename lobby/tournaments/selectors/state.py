"""Reads a whole tournament, in at most six queries whatever its size. Standings are computed and never stored."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from accounts.players.sanctions import bans_not_undone
from config.live.fragments import in_milliseconds
from duels.models import Duel, Result, Seat
from duels.rules import visibility
from duels.selectors.duels import skip_if_damaged
from lobby.tournaments.kinds import wins_by_forfeit
from lobby.tournaments.models import Entrant, Pairing, Tournament
from lobby.tournaments.rules.pairing import Contender, Pair
from lobby.tournaments.rules.standings import Mark, Score, Standing, rank


class Progress(NamedTuple):
    """How far a card has got, which is public even at a blind table."""

    round_number: int | None  # 0 before the first roll, None once it is done
    deadline_ms: int | None


class Side(NamedTuple):
    player_id: int
    score: Score
    total: int | None = None  # once the duel is finished
    progress: Progress | None = None  # while the duel is in play


class Board(NamedTuple):
    duel_id: str | None
    sides: tuple[Side, ...]

    @property
    def pair(self) -> Pair:
        return self.sides[0].player_id, self.sides[1].player_id if self.duel_id else None

    @property
    def is_in_play(self) -> bool:
        return self.sides[0].score.mark is Mark.PLAYING


@dataclass(frozen=True)
class TournamentState:
    tournament: Tournament
    entrants: dict[int, Entrant]  # by player, in the order of joining
    rounds: list[list[Board]]
    bans: dict[int, int]  # for each banned entrant, the moderator who banned them
    invited: frozenset[int]  # those who may join, if it is only for members

    @cached_property
    def standings(self) -> list[Standing]:
        """Leaves out players who were removed or shut out before being paired. A cancelled tournament has no places."""
        played = [{side.player_id: side.score for board in boards for side in board.sides} for boards in self.rounds]
        scores = {
            pk: [each.get(pk, Score()) for each in played]
            for pk, entrant in self.entrants.items()
            if entrant.takes_part or any(pk in each for each in played)
        }
        standings = rank(scores, self.bans, {pk for pk, entrant in self.entrants.items() if entrant.gave_up_place})
        return [each._replace(place=None) for each in standings] if self.tournament.cancelled else standings

    @cached_property
    def places(self) -> dict[int, int]:
        """Maps the id of each player who has a place to that place."""
        return {each.player_id: each.place for each in self.standings if each.place}

    @cached_property
    def standings_by_player(self) -> dict[int, Standing]:
        return {each.player_id: each for each in self.standings}

    @property
    def contenders(self) -> list[Contender]:
        return [Contender(each.player_id, each.half_points, each.margin, each.absences) for each in self.standings]

    @property
    def pairs(self) -> list[list[Pair]]:
        return [[board.pair for board in boards] for boards in self.rounds]

    @property
    def is_settled(self) -> bool:
        """Whether the tournament is over and all its cards are reviewed, so that its page will seldom change."""
        scores = [side.score for boards in self.rounds for board in boards for side in board.sides]
        is_pending = any(each.mark is Mark.PLAYING or (each.has_a_card and each.lost is None) for each in scores)
        return self.tournament.is_over and not is_pending

    def can_make_forfeit(self, player_id: int) -> bool:
        """Whether removing this player forfeits their duel. Never if the organiser plays, who could gain from it."""
        board = self.latest_boards.get(player_id)
        sides = board.sides if board else ()
        is_awaited = any(side.player_id == player_id and side.progress and not side.score.rolled for side in sides)
        return is_awaited and not self.organiser_plays

    @property
    def organiser_plays(self) -> bool:
        return self.tournament.organiser_id in self.entrants

    @cached_property
    def active(self) -> list[int]:
        return [pk for pk, entrant in self.entrants.items() if entrant.takes_part and not entrant.is_paused]

    @cached_property
    def places_taken(self) -> int:
        return sum(each.takes_part for each in self.entrants.values())

    @cached_property
    def latest_boards(self) -> dict[int, Board]:
        """Maps the id of each player in the latest round to their board."""
        return {side.player_id: board for boards in self.rounds[-1:] for board in boards for side in board.sides}


def read_state(tournament: Tournament, reversing: str = "") -> TournamentState:
    """Takes no lock. To stay consistent, it ignores a round that is paired meanwhile, and reads entrants last.

    With a duel's id in `reversing`, it previews the state if that duel were annulled, or its annulment undone.
    """
    pairings = tournament.pairings.filter(round__lte=tournament.round)
    rows = list(pairings.order_by("round", "board"))
    results = Result.objects.filter(duel__in=pairings.values("duel")).exclude(outcome="void")
    fields = ["duel", "player", "counts", "total", "opponent_total", "lost"]
    cards, annulled = {}, Score(Mark.NOTHING, rolled=True)
    for duel_id, player_id, counts, total, other, lost in results.values_list(*fields):
        score = Score.of_cards(total, other or 0, lost) if counts != (duel_id == reversing) else annulled
        cards[duel_id, player_id] = Side(player_id, score, total)
    live_or_void = Duel.objects.in_bulk(
        [row.duel_id for row in rows if row.duel_id and (row.duel_id, row.host_id) not in cards]
    )
    rounds = defaultdict(list)
    for row in rows:
        duel = live_or_void.get(row.duel_id)
        sides = (cards.get((row.duel_id or "", pk)) or _without_a_card(row, pk, duel) for pk in row.player_ids)
        rounds[row.round].append(Board(row.duel_id, tuple(sides)))
    entrants = {each.player_id: each for each in tournament.entrants.select_related("player__rating").order_by("pk")}
    inactive = [pk for pk, each in entrants.items() if not each.player.is_active]
    bans = dict(bans_not_undone().filter(player__in=inactive).values_list("player", "moderator")) if inactive else {}
    invited = tournament.invitees.values_list("player", flat=True) if tournament.is_for_members else ()
    return TournamentState(tournament, entrants, list(rounds.values()), bans, frozenset(invited))


def _without_a_card(pairing: Pairing, player_id: int, duel: Duel | None) -> Side:
    if duel is None:
        return Side(player_id, Score(Mark.BYE))
    seat = duel.seats[player_id != pairing.host_id]
    if not pairing.is_noted:
        return Side(player_id, Score(Mark.PLAYING, rolled=seat.started), progress=_progress(seat))
    if player_id in pairing.forfeits:
        return Side(player_id, Score(Mark.FORFEITED, rolled=seat.started))
    mark = Mark.FORFEIT_WON if wins_by_forfeit(seat, pairing.forfeits) else Mark.NOTHING
    return Side(player_id, Score(mark, rolled=seat.started))


def _progress(seat: Seat) -> Progress | None:
    if seat.duel.is_live:
        with skip_if_damaged(seat.duel.pk):
            return Progress(visibility.at_a_blind_table(seat.card).round_number, in_milliseconds(seat.deadline))
    return None
