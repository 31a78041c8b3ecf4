"""All that is known of one tournament, read in four queries whatever its size. Standings are never stored."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from accounts.live.fragments import in_milliseconds
from duels.damage import passing_over_damage
from duels.models import LIVE, Duel, Result
from duels.rules import visibility
from lobby.tournaments.models import Entrant, Pairing, Tournament
from lobby.tournaments.pairing import Contender, Pair
from lobby.tournaments.standings import Mark, Score, Standing, rank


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

    @cached_property
    def standings(self) -> list[Standing]:
        """Whoever was removed or has gone without ever being paired is left out."""
        played = [{side.player_id: side.score for board in boards for side in board.sides} for boards in self.rounds]
        return rank(
            {
                pk: [scores.get(pk, Score()) for scores in played]
                for pk, entrant in self.entrants.items()
                if self._takes_part(entrant) or any(pk in scores for scores in played)
            }
        )

    def _takes_part(self, entrant: Entrant) -> bool:
        return not entrant.is_removed and (entrant.player.is_active or self.tournament.is_over)

    @property
    def contenders(self) -> list[Contender]:
        return [Contender(each.player_id, each.half_points, each.margin) for each in self.standings]

    @property
    def pairs(self) -> list[list[Pair]]:
        return [[board.pair for board in boards] for boards in self.rounds]

    @property
    def is_settled(self) -> bool:
        """Only a moderator, or a change of name or strength, can still change it."""
        scores = [side.score for boards in self.rounds for board in boards for side in board.sides]
        is_pending = any(each.mark is Mark.PLAYING or (each.has_a_card and each.lost is None) for each in scores)
        return self.tournament.is_over and not is_pending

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


def read_sheet(tournament: Tournament) -> Sheet:
    """Nothing is locked. So a round that is paired meanwhile is left out, and entrants are read after pairings."""
    pairings = tournament.pairings.filter(round__lte=tournament.round)
    rows = list(pairings.order_by("round", "board"))
    progress = _progress([each.duel_id for each in rows if each.duel_id and not each.is_noted])
    results = Result.objects.filter(duel__in=pairings.values("duel")).exclude(outcome="void")
    cards = {
        (duel_id, player_id): Side(player_id, Score.of_cards(total, other or 0, lost) if counts else _NOTHING, total)
        for duel_id, player_id, counts, total, other, lost in results.values_list(*_OF_A_RESULT)
    }
    rounds = defaultdict(list)
    for row in rows:
        sides = (cards.get((row.duel_id or "", pk)) or _without_a_card(row, pk, progress) for pk in _players(row))
        rounds[row.round].append(Board(row.duel_id, tuple(sides)))
    entrants = tournament.entrants.select_related("player__rating").order_by("pk")
    return Sheet(tournament, {each.player_id: each for each in entrants}, list(rounds.values()))


_OF_A_RESULT = ["duel", "player", "counts", "total", "opponent_total", "lost"]
_NOTHING = Score(Mark.NOTHING)
_Progresses = dict[tuple[str | None, int | None], Progress]


def _players(pairing: Pairing) -> list[int]:
    return [pk for pk in (pairing.host_id, pairing.guest_id) if pk]


def _without_a_card(pairing: Pairing, player_id: int, progress: _Progresses) -> Side:
    if pairing.duel_id is None:
        return Side(player_id, Score(Mark.BYE))
    if not pairing.is_noted:
        return Side(player_id, Score(Mark.PLAYING), progress=progress.get((pairing.duel_id, player_id)))
    if pairing.forfeits:
        return Side(player_id, Score(Mark.FORFEITED if player_id in pairing.forfeits else Mark.FORFEIT_WON))
    return Side(player_id, _NOTHING)


def _progress(duel_ids: list[str]) -> _Progresses:
    found: _Progresses = {}
    for duel in Duel.objects.filter(pk__in=duel_ids, status__in=LIVE):
        with passing_over_damage(duel.pk):
            for seat in duel.seats:
                round_number = visibility.at_a_blind_table(seat.card).round_number
                found[duel.pk, seat.player_id] = Progress(round_number, in_milliseconds(seat.deadline))
    return found
