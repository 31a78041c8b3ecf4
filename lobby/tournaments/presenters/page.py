"""A tournament's page in fragments. What is the same for everyone is rendered once for each language."""

from functools import cache
from typing import NamedTuple

from django.utils import translation
from django.utils.safestring import SafeString

from accounts.players.badges import Badge
from config.live.fragments import Fragments, fragment, in_milliseconds, render_fragment
from config.live.presence import presence
from config.web.refusals import Refusal, why_not
from duels.models.terms import Clock
from lobby.tournaments.models import Entrant, Phase, Tournament
from lobby.tournaments.rules.pairing import most_rounds
from lobby.tournaments.rules.standings import Mark, NoPlace, Standing, best_play
from lobby.tournaments.selectors.state import Board, TournamentState
from lobby.tournaments.services import admission

_MOST_NAMED = 4  # in the lists of slow and of offline players
_PODIUM = 3


class Viewer(NamedTuple):
    language: str
    player_id: int | None = None
    strength: int | None = None


class Removal(NamedTuple):
    """What the organiser is asked to confirm."""

    effect: str
    shown: str


class Stage(NamedTuple):
    """A tournament's progress. It is hashable, so that fragments rendered from it can be cached."""

    id: int
    step: str
    round: int
    rounds: int
    due_ms: int | None
    is_held: bool
    ended_early: bool

    @classmethod
    def of(cls, tournament: Tournament) -> "Stage":
        progress = _step(tournament), tournament.round, tournament.rounds
        return cls(
            tournament.pk, *progress, in_milliseconds(tournament.due_at), tournament.is_held, tournament.ended_early
        )

    @property
    def next_round(self) -> int:
        return self.round + 1

    @property
    def is_over(self) -> bool:
        return self.step in ("finished", "cancelled")

    @property
    def has_more(self) -> bool:
        return not self.is_over and self.round < self.rounds


def _step(tournament: Tournament) -> str:
    if tournament.is_over:
        return "cancelled" if tournament.cancelled else "finished"
    if tournament.has_a_round_in_play:
        return "playing"
    if tournament.lacks_its_organiser:
        return "suspended"
    if tournament.is_held or tournament.is_short:
        return "held" if tournament.is_held else "short"
    return "due" if tournament.due_at else "open"


def points_text(half_points: int) -> str:
    return f"{half_points // 2 or ''}{'½' * (half_points % 2)}" or "0"


class Page:
    def __init__(self, state: TournamentState) -> None:
        self.state, self._tournament, self._stage = state, state.tournament, Stage.of(state.tournament)
        self._badges = {pk: Badge.of(entrant.player) for pk, entrant in state.entrants.items()}
        self._shared = cache(self._render_shared)
        self._standings = cache(self._render_standings)

    def seen_by(self, viewer: Viewer) -> Fragments:
        language, player_id = viewer.language, viewer.player_id
        organises = player_id == self._tournament.organiser_id and not self._tournament.is_over
        own_row = f'<tr id="standing-{player_id}"'
        standings = self._standings(language, organises).replace(own_row, f'{own_row} aria-current="true"')
        return self._shared(language) | {
            "standings": SafeString(standings),
            "own": self._own(viewer),
            "controls": self._controls(language, organises),
        }

    def boards(self, language: str, number: int) -> SafeString:
        """Renders the pairings of a round. Round 0 has none."""
        rows = tuple(self._board(language, board) for board in self.state.rounds[number - 1]) if number else ()
        numbers = tuple(range(1, len(self.state.rounds) + 1))
        values = {"id": self._tournament.pk, "number": number, "numbers": numbers, "rows": rows}
        return render_fragment("tournaments/live/pairings.html", language, **values)

    def _board(self, language: str, board: Board) -> SafeString:
        sides = tuple((self._badges[side.player_id], side) for side in board.sides)
        return fragment("tournaments/live/board.html", language, board=board, sides=sides)

    def _render_shared(self, language: str) -> Fragments:
        tournament = self._tournament
        about = {"name": tournament.name, "organiser": Badge.of(tournament.organiser), "terms": tournament.terms}
        return {
            "heading": fragment("tournaments/live/heading.html", language, **about),
            "stage": self._progress(language),
            "podium": self._podium(language),
            "pairings": self.boards(language, len(self.state.rounds)),
        }

    def _progress(self, language: str) -> SafeString:
        duels = [board for boards in self.state.rounds[-1:] for board in boards if board.duel_id]
        cards = [
            (self._badges[side.player_id], side.progress.round_number)
            for board in duels
            for side in board.sides
            if side.progress and side.progress.round_number is not None
        ]
        slowest = tuple(sorted(cards, key=lambda card: card[1])[:_MOST_NAMED])
        counts = {"duels": len(duels), "done": sum(not board.is_in_play for board in duels)}
        values = {"stage": self._stage, "slowest": slowest, "more": len(cards) - len(slowest)}
        return fragment("tournaments/live/stage.html", language, **counts, **values)

    def _podium(self, language: str) -> SafeString:
        standings = self.state.standings if self._stage.step == "finished" else []
        scorers = [each for each in standings if each.place and each.place <= _PODIUM and each.half_points]
        steps = tuple(
            (
                place,
                points_text(level[0].half_points),
                level[0].margin,
                tuple(self._badges[each.player_id] for each in level),
            )
            for place in range(1, _PODIUM + 1)
            if (level := [each for each in scorers if each.place == place])
        )
        best = best_play(standings)
        players, lost = tuple(self._badges[each.player_id] for each in best), best[0].lost_per_card if best else None
        return fragment("tournaments/live/podium.html", language, steps=steps, best=players, lost=lost)

    def _render_standings(self, language: str, organises: bool) -> str:
        can_remove = organises and (self._stage.has_more or any(map(self.state.can_make_forfeit, self.state.entrants)))
        rows = tuple(self._row(language, each, can_remove) for each in self.state.standings)
        removed = [pk for pk, each in self.state.entrants.items() if each.is_removed and each.player.is_active]
        return render_fragment(
            "tournaments/live/standings.html",
            language,
            stage=self._stage,
            rows=rows,
            somebody_gave_up=any(each.no_place is NoPlace.GAVE_UP for each in self.state.standings),
            can_remove=can_remove,
            removed=tuple((pk, self._badges[pk]) for pk in removed if organises),
        )

    def _row(self, language: str, standing: Standing, can_remove: bool) -> SafeString:
        entrant, has_more = self.state.entrants[standing.player_id], self._stage.has_more
        marks = (fragment("tournaments/live/mark.html", language, mark=score.mark) for score in standing.scores)
        return fragment(
            "tournaments/live/standing.html",
            language,
            id=self._tournament.pk,
            player_id=standing.player_id,
            player=self._badges[standing.player_id],
            is_ranked=bool(standing.scores),
            place=standing.place,
            no_place=self._why_no_place(standing),
            points=points_text(standing.half_points),
            margin=standing.margin,
            marks=SafeString("".join(marks)),
            is_paused=has_more and entrant.is_paused,
            is_out=entrant.is_removed or (has_more and not entrant.takes_part),
            can_remove=can_remove,
            removal=self._removal(entrant) if can_remove else None,
        )

    def _why_no_place(self, standing: Standing | None) -> str:
        """The reason for having no place. "Never rolled" is shown only at the end, since the player still can."""
        reason = standing and standing.no_place
        return "" if not reason or (reason is NoPlace.NEVER_ROLLED and not self._stage.is_over) else reason.value

    def _removal(self, entrant: Entrant) -> Removal | None:
        """In the last round, a removal is offered only if it makes the player forfeit."""
        forfeits = self.state.can_make_forfeit(entrant.player_id)
        if not (entrant.takes_part and (forfeits or self._stage.has_more)):
            return None
        board = self.state.latest_boards.get(entrant.player_id)
        if forfeits:
            effect = "forfeit_and_no_place" if self._tournament.takes_players else "forfeit"
        elif board and board.is_in_play:
            effect = "organiser_plays" if self.state.organiser_plays else "has_rolled"
        else:
            effect = "later_rounds"
        return Removal(effect, admission.removal_as_shown(self._stage.round, forfeits))

    def _own(self, viewer: Viewer) -> SafeString:
        template, language = "tournaments/live/own.html", viewer.language
        entrant = self.state.entrants.get(viewer.player_id or 0)
        if entrant is None:
            taken, is_invited = self.state.places_taken, viewer.player_id in self.state.invited
            refusal = why_not(admission.check_may_join, self._tournament, viewer.strength, taken, is_invited)
            organises = viewer.player_id == self._tournament.organiser_id
            who = {"organises": organises, "is_logged_out": viewer.player_id is None}
            who["has_ruled"] = organises and self._tournament.has_forced_forfeit
            return fragment(template, language, stage=self._stage, why_not=_translated(refusal, language), **who)
        board = self.state.latest_boards.get(entrant.player_id)
        standing = self.state.standings_by_player.get(entrant.player_id)
        sides = sorted(board.sides, key=lambda side: side.player_id != entrant.player_id) if board else []
        return fragment(
            template,
            language,
            stage=self._stage,
            has_joined=True,
            is_paused=entrant.is_paused,
            is_removed=entrant.is_removed,
            duel_id=board and board.duel_id,
            mark=sides[0].score.mark if sides else None,
            opponent_forfeited=len(sides) == 2 and sides[1].score.mark is Mark.FORFEITED,
            has_a_card_to_play=bool(sides and sides[0].progress and sides[0].progress.round_number is not None),
            opponent=self._badges[sides[1].player_id] if len(sides) == 2 else None,
            place=standing and standing.place,
            no_place=self._why_no_place(standing),
            players=len(self.state.places),
        )

    def _controls(self, language: str, organises: bool) -> SafeString:
        if not organises:
            return fragment("tournaments/live/controls.html", language)
        tournament, players = self._tournament, len(self.state.active)
        is_imminent = tournament.terms.clock != Clock.LONG and not tournament.has_a_round_in_play
        offline = [
            pk for pk in self.state.active if is_imminent and pk != tournament.organiser_id and not presence.has(pk)
        ]
        is_cut = tournament.status == Phase.OPEN and players >= 2 and most_rounds(players) < tournament.rounds
        return fragment(
            "tournaments/live/controls.html",
            language,
            stage=self._stage,
            why_not=_translated(why_not(admission.check_may_start, tournament, players), language),
            offline=tuple(self._badges[pk] for pk in offline[:_MOST_NAMED]),
            more=len(offline[_MOST_NAMED:]),
            organiser_plays=self.state.organiser_plays,
            cut_to=most_rounds(players) if is_cut else None,
        )


def _translated(refusal: Refusal | None, language: str) -> str:
    with translation.override(language):
        return str(refusal or "")
