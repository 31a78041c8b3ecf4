"""Who may do what in a tournament. Services call these checks, and pages use them to decide on buttons."""

from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.players.sanctions import check_may_play
from config.web.refusals import Refusal
from lobby.tournaments.models import MOST_PLAYERS, UNFINISHED, Tournament

MOST_AT_A_TIME = 3


def check_may_organise(player: User) -> None:
    check_may_play(player)
    if Tournament.objects.filter(organiser=player, status__in=UNFINISHED).count() >= MOST_AT_A_TIME:
        message = _("You are organising %(limit)d tournaments already. End one first.")
        raise Refusal("too_many_tournaments", message, limit=MOST_AT_A_TIME)


def check_not_over(tournament: Tournament) -> None:
    if tournament.is_over:
        raise Refusal("tournament_over", _("This tournament is over."))


def check_may_join(tournament: Tournament, strength: int | None, places_taken: int, is_invited: bool = False) -> None:
    """If `strength` is None, the maximum strength is not checked."""
    check_not_over(tournament)
    if tournament.is_for_members and not is_invited:
        raise Refusal("members_only", _("Only the members of its group can join this tournament. Anyone can watch."))
    if not tournament.takes_players:
        raise Refusal("too_late", _("It is too late to join: half the rounds have been paired."))
    check_has_room(places_taken)
    if strength is not None and not tournament.terms.admits(strength):
        message = _("This tournament admits a strength of up to %(limit)d, and yours is %(strength)d.")
        raise Refusal("too_strong", message, limit=tournament.terms.max_strength, strength=strength)


def check_has_room(places_taken: int) -> None:
    if places_taken >= MOST_PLAYERS:
        raise Refusal("full", _("This tournament is full: it takes %(limit)d players."), limit=MOST_PLAYERS)


def check_is_as_shown(shown: str | None, now: str) -> None:
    """Refuses a click on an outdated page. A button sends the state that its page showed; a script may send none."""
    if shown not in (None, now):
        message = _("The tournament has moved on, so nothing was done. Look again, and repeat it if you still want to.")
        raise Refusal("moved_on", message)


def removal_as_shown(round_number: int, makes_forfeit: bool) -> str:
    return f"{round_number}-forfeit" if makes_forfeit else str(round_number)


def check_may_start(tournament: Tournament, active_players: int) -> None:
    check_not_over(tournament)
    if tournament.has_a_round_in_play:
        raise Refusal("round_in_play", _("Round %(round)d is still being played."), round=tournament.round)
    if active_players < 2:
        raise Refusal("too_few", _("A round needs two players who have joined and are not paused."))
