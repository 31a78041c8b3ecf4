"""What an organiser can do. None of it ends a card that a player has started.

`shown` is the round that the organiser's page showed: see `admission.check_is_as_shown`.
"""

from collections.abc import Collection
from dataclasses import asdict
from datetime import datetime

from django.utils.translation import gettext_lazy as _

from accounts.models import User, lock
from accounts.notices.inbox import notify, retract
from accounts.players.blocks import blocks_of
from config.db.transactions import retried_transaction
from config.web.limits import Limit
from config.web.refusals import Refusal
from duels.models.terms import Terms
from duels.selectors.duels import load
from duels.services import play
from duels.services.outages import now_for_deadlines
from lobby.tournaments import notices
from lobby.tournaments.models import Invitee, Phase, Tournament
from lobby.tournaments.selectors.state import read_state
from lobby.tournaments.services import admission, clock, entries, rounds
from lobby.tournaments.services.locks import lock_tournament

NEW_TOURNAMENTS = Limit("tournaments", 30, 24 * 3600)


@retried_transaction
def create(
    organiser: User,
    name: str,
    round_count: int,
    terms: Terms,
    starts_at: datetime | None = None,
    only_for: Collection[int] = (),
) -> Tournament:
    """With the ids of a group's members in `only_for`, nobody else can join."""
    (organiser,) = lock(organiser.pk)
    admission.check_may_organise(organiser)
    if not NEW_TOURNAMENTS.allows(organiser.pk):
        raise Refusal("too_many_today", _("You have opened many tournaments today. Try again tomorrow."))
    times = {"starts_at": starts_at, "due_at": starts_at}
    tournament = Tournament.objects.create(
        organiser=organiser,
        name=name,
        rounds=round_count,
        chosen_terms=asdict(terms),
        is_for_members=bool(only_for),
        **times,
    )
    Invitee.objects.bulk_create(Invitee(tournament=tournament, player_id=player_id) for player_id in only_for)
    return tournament


def start(tournament_id: int, organiser: User, shown: str | None = None) -> None:
    """Starts the first round, or the next one if it is waiting."""
    clock.record_results(tournament_id, now_for_deadlines())  # The job may not have recorded the last result yet.
    _start(tournament_id, organiser, shown)


@retried_transaction
def _start(tournament_id: int, organiser: User, shown: str | None) -> None:
    tournament = _lock_as_organiser(tournament_id, organiser, shown)
    players = rounds.lock_active_players(tournament)
    admission.check_may_start(tournament, len(players))
    rounds.begin(tournament, players)


@retried_transaction
def hold(tournament_id: int, organiser: User, shown: str | None = None) -> None:
    """Makes the next round wait until the organiser starts or releases it."""
    tournament = _lock_as_organiser(tournament_id, organiser, shown)
    if not tournament.has_rounds_to_pair:
        raise Refusal("last_round", _("This is the last round."))
    tournament.update(is_held=True)


@retried_transaction
def release(tournament_id: int, organiser: User, shown: str | None = None) -> None:
    tournament, now = _lock_as_organiser(tournament_id, organiser, shown), now_for_deadlines()
    if tournament.status == Phase.OPEN and tournament.starts_at and tournament.starts_at > now:
        tournament.update(is_held=False)
    elif tournament.is_held:
        clock.release(tournament, now)


@retried_transaction
def end(tournament_id: int, organiser: User, shown: str | None = None) -> None:
    """Ends the tournament after the round in play, or at once if there is none."""
    tournament = _lock_as_organiser(tournament_id, organiser, shown)
    if tournament.round and tournament.has_rounds_to_pair:
        tournament.update(ended_early=True)
    if tournament.has_a_round_in_play:
        tournament.update(rounds=tournament.round, is_held=False)
    else:
        rounds.finish(tournament, now_for_deadlines())


@retried_transaction
def set_removed(
    tournament_id: int, organiser: User, player_id: int, is_removed: bool, shown: str | None = None
) -> None:
    """Removes or readmits a player, who keeps their points. If they have not rolled, they may forfeit this round."""
    tournament = _lock_as_organiser(tournament_id, organiser)
    entrant = tournament.entrants.filter(player=player_id, is_removed=not is_removed)
    if not entrant.exists():
        return
    if is_removed:
        _forfeit_if_awaited(tournament, player_id, shown)
    else:
        admission.check_has_room(entries.places_taken(tournament))
    entrant.update(is_removed=is_removed)
    news, outdated = (notices.REMOVED, notices.READMITTED) if is_removed else (notices.READMITTED, notices.REMOVED)
    retract(player_id, outdated, "")  # Otherwise repeated removals would fill their inbox.
    if player_id not in {organiser.pk, *blocks_of([organiser.pk])[organiser.pk].players}:
        notify(player_id, news, organiser.pk, tournament=tournament.pk)


def _forfeit_if_awaited(tournament: Tournament, player_id: int, shown: str | None) -> None:
    state = read_state(tournament)
    makes_forfeit = state.can_make_forfeit(player_id)
    admission.check_is_as_shown(shown, admission.removal_as_shown(tournament.round, makes_forfeit))
    if not makes_forfeit:
        return
    duel = load(state.latest_boards[player_id].duel_id or "")
    lock(*duel.player_ids)
    try:
        play.leave(duel, player_id)
    except Refusal:  # They have just rolled, or the duel has just ended.
        admission.check_is_as_shown(shown, admission.removal_as_shown(tournament.round, False))
    else:
        tournament.update(has_forced_forfeit=True)


def _lock_as_organiser(tournament_id: int, organiser: User, shown: str | None = None) -> Tournament:
    tournament = lock_tournament(tournament_id)
    if tournament.organiser_id != organiser.pk:
        raise Refusal("not_the_organiser", _("Only the organiser can do that."))
    admission.check_not_over(tournament)
    admission.check_is_as_shown(shown, str(tournament.round))
    return tournament
