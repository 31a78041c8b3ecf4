"""All that is known of one tournament, read in at most five queries whatever its size. Standings are never stored."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from accounts.players.sanctions import standing_bans
from config.live.fragments import in_milliseconds
from duels.models import Duel, Result, Seat
from duels.rules import visibility
from duels.selectors.damage import passing_over_damage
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
    progress: Progress | None = None  # while it is not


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
class Sheet:
    tournament: Tournament
    entrants: dict[int, Entrant]  # by player, in the order of joining
    rounds: list[list[Board]]
    bans: dict[int, int]  # for each banned entrant, the moderator who banned them

    @cached_property
    def standings(self) -> list[Standing]:
        """Whoever was removed or has gone without ever being paired is left out. A cancelled one gives no places."""
        played = [{side.player_id: side.score for board in boards for side in board.sides} for boards in self.rounds]
        scores = {
            pk: [each.get(pk, Score()) for each in played]
            for pk, entrant in self.entrants.items()
            if entrant.holds_a_place or any(pk in each for each in played)
        }
        standings = rank(scores, self.bans, {pk for pk, entrant in self.entrants.items() if entrant.gave_up_place})
        return [each._replace(place=None) for each in standings] if self.tournament.cancelled else standings

    @cached_property
    def places(self) -> dict[int, int]:
        """By player, for those who have one."""
        return {each.player_id: each.place for each in self.standings if each.place}

    def standing_of(self, player_id: int) -> Standing | None:
        return next((each for each in self.standings if each.player_id == player_id), None)

    @property
    def contenders(self) -> list[Contender]:
        return [Contender(each.player_id, each.half_points, each.margin, each.absences) for each in self.standings]

    @property
    def pairs(self) -> list[list[Pair]]:
        return [[board.pair for board in boards] for boards in self.rounds]

    @property
    def is_settled(self) -> bool:
        """Only a moderator, or a change of name or strength, can still change it."""
        scores = [side.score for boards in self.rounds for board in boards for side in board.sides]
        is_pending = any(each.mark is Mark.PLAYING or (each.has_a_card and each.lost is None) for each in scores)
        return self.tournament.is_over and not is_pending

    def can_make_forfeit(self, player_id: int) -> bool:
        """Whether a removal makes this player forfeit at once. An organiser who plays could gain from that."""
        board = self.latest_boards.get(player_id)
        sides = board.sides if board else ()
        is_awaited = any(side.player_id == player_id and side.progress and not side.score.rolled for side in sides)
        return is_awaited and not self.organiser_plays

    @property
    def organiser_plays(self) -> bool:
        return self.tournament.organiser_id in self.entrants

    @cached_property
    def active(self) -> list[int]:
        return [pk for pk, entrant in self.entrants.items() if entrant.is_active]

    @cached_property
    def places_taken(self) -> int:
        return sum(each.holds_a_place for each in self.entrants.values())

    @cached_property
    def latest_boards(self) -> dict[int, Board]:
        """By player."""
        return {side.player_id: board for boards in self.rounds[-1:] for board in boards for side in board.sides}


def read_sheet(tournament: Tournament, reversing: str = "") -> Sheet:
    """Nothing is locked. So a round that is paired meanwhile is left out, and entrants are read after pairings.

    With a duel's id in `reversing`, it is the sheet as it would be if that duel were annulled, or counted again.
    """
    pairings = tournament.pairings.filter(round__lte=tournament.round)
    rows = list(pairings.order_by("round", "board"))
    results = Result.objects.filter(duel__in=pairings.values("duel")).exclude(outcome="void")
    cards = {}
    for duel_id, player_id, counts, total, other, lost in results.values_list(*_OF_A_RESULT):
        score = Score.of_cards(total, other or 0, lost) if counts != (duel_id == reversing) else _ANNULLED
        cards[duel_id, player_id] = Side(player_id, score, total)
    live_or_void = Duel.objects.in_bulk(
        [row.duel_id for row in rows if row.duel_id and (row.duel_id, row.host_id) not in cards]
    )
    rounds = defaultdict(list)
    for row in rows:
        duel = live_or_void.get(row.duel_id)
        sides = (cards.get((row.duel_id or "", pk)) or _without_a_card(row, pk, duel) for pk in _players(row))
        rounds[row.round].append(Board(row.duel_id, tuple(sides)))
    entrants = {each.player_id: each for each in tournament.entrants.select_related("player__rating").order_by("pk")}
    inactive = [pk for pk, each in entrants.items() if not each.player.is_active]
    bans = dict(standing_bans().filter(player__in=inactive).values_list("player", "moderator")) if inactive else {}
    return Sheet(tournament, entrants, list(rounds.values()), bans)


_OF_A_RESULT = ["duel", "player", "counts", "total", "opponent_total", "lost"]
_ANNULLED = Score(Mark.NOTHING, rolled=True)


def _players(pairing: Pairing) -> list[int]:
    return [pk for pk in (pairing.host_id, pairing.guest_id) if pk]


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
        with passing_over_damage(seat.duel.pk):
            return Progress(visibility.at_a_blind_table(seat.card).round_number, in_milliseconds(seat.deadline))
    return None
