"""Who may do what in the lobby. Each check raises a `Refusal`.

A service calls a check before it acts. A page runs the same check through `why_not` before it shows the button.
"""

from dataclasses import replace
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from accounts.models import ProgramAccess, User
from accounts.players.blocks import are_blocked, blocks_of
from accounts.players.sanctions import check_may_play
from config.web.refusals import Refusal
from duels.kinds import AgainstABot, all_kinds, has_a_free_seat
from duels.models import Duel, Status
from duels.models.terms import Terms
from duels.selectors.duels import listed, live_duels_of
from lobby.admission.obstacles import MAX_UNFINISHED_CARDS, Candidate, OpenTable, has_room_for_a_card, why_cannot_sit
from lobby.models import Challenge

MAX_WAITING_TABLES = 10
MAX_PENDING_CHALLENGES = 100
MAX_RATED_PER_PAIR = 10
PAIR_LIMIT_PERIOD = timedelta(hours=24)
MAX_BOT_DUELS = 20
MAX_UNACCEPTED_FROM_PROGRAMS = 5


class ChallengeOffer(Refusal):
    """A refusal that offers an alternative: a challenge to `opponent`, on `terms`."""

    def __init__(self, code: str, message: "str | Promise", opponent: User, terms: Terms) -> None:
        super().__init__(code, message, name=opponent, limit=MAX_RATED_PER_PAIR)
        self.opponent = opponent
        self.terms = replace(terms, max_strength=None)


def table_gone() -> Refusal:
    return Refusal("table_gone", _("That table is gone."))


def check_may_open(player: User) -> None:
    check_may_play(player)
    live_duels = duels_with_people(player)
    check_both_have_room(live_duels, player, None)
    if sum((duel.status, duel.host_id) == (Status.WAITING, player.pk) for duel in live_duels) >= MAX_WAITING_TABLES:
        message = _("You already have %(limit)d tables waiting for an opponent.")
        raise Refusal("too_many_tables", message, limit=MAX_WAITING_TABLES)


def check_bot_duel_limit(player: User) -> None:
    with_a_bot = [kind for kind in all_kinds().values() if isinstance(kind, AgainstABot)]
    kinds = [kind.name for kind in with_a_bot if kind.is_practice or not kind.is_solo]  # not the daily card
    if Duel.objects.filter(host=player, status=Status.PLAYING, kind__in=kinds).count() >= MAX_BOT_DUELS:
        message = _("You have %(limit)d unfinished duels against bots, counting practice. Finish or give up one.")
        raise Refusal("too_many_unfinished", message, limit=MAX_BOT_DUELS)


def duels_with_people(*players: User) -> list[Duel]:
    return list(live_duels_of([player.pk for player in players]).filter(listed()))


def as_candidate(player: User) -> Candidate:
    has_room = has_room_for_a_card(duels_with_people(player), player.pk)
    return Candidate(player.pk, player.rating.strength, blocks_of([player.pk])[player.pk], has_room)


def _too_many_cards() -> Refusal:
    message = _("You have %(limit)d unfinished cards. Finish one first.")
    return Refusal("too_many_cards", message, limit=MAX_UNFINISHED_CARDS)


def check_may_sit(duel: Duel, player: User) -> None:
    check_may_play(player)
    check_seat_is_open_to(duel, as_candidate(player))
    assert duel.host
    check_rated_pair_limit(player, duel.host, duel.terms)


def check_seat_is_open_to(duel: Duel, candidate: Candidate) -> None:
    if duel.status in (Status.PLAYING, Status.FINISHED):
        raise Refusal("seat_taken", _("Somebody else took that seat first."))
    if not (has_a_free_seat(duel) and duel.host and duel.host.is_active):
        raise table_gone()
    match why_cannot_sit(OpenTable.of(duel), candidate):
        case "closed":
            raise Refusal("closed", _("This table is not open to you."))
        case "blocked":
            raise _unavailable(duel.host)
        case "barred":
            raise Refusal("barred", _("You left that table, so you cannot return to it."))
        case "too_strong":
            message = _("That table admits a strength of up to %(limit)d, and yours is %(strength)d.")
            raise Refusal("too_strong", message, limit=duel.max_strength, strength=candidate.strength)
        case "too_many_cards":
            raise _too_many_cards()


def check_host_is(duel: Duel, name_shown: str) -> None:
    if name_shown and duel.host and duel.host.username != name_shown:
        message = _("%(name)s is now the host of that table. Look at it again before you sit down.")
        raise Refusal("new_host", message, name=duel.host)


def check_may_challenge(player: User, other: User | None) -> None:
    """`other` is None for a link. The limit on rated duels depends on the terms, so it is left to the caller."""
    check_may_play(player)
    if other:
        if other == player:
            raise Refusal("yourself", _("You cannot challenge yourself."))
        check_available(player, other)
        _check_takes_challenges_from(player, other)
    check_both_have_room(duels_with_people(player), player, None)


def _check_takes_challenges_from(player: User, other: User) -> None:
    """A program that is closed to challenges still takes those of its owner, who may be trying it out."""
    is_a_strangers_program = other.is_program and other.owner_id not in (player.pk, player.owner_id)
    if is_a_strangers_program and not ProgramAccess.objects.filter(program=other, takes_challenges=True).exists():
        raise Refusal("takes_no_challenges", _("%(name)s takes no challenges just now."), name=other)


def check_program_is_not_pestering(player: User, other: User) -> None:
    """A program never tires, so it must stop asking a person who keeps not accepting."""
    if not player.is_program or other.is_program or other.pk == player.owner_id:
        return
    recent = Challenge.objects.filter(opponent=other, sent_at__gt=timezone.now() - PAIR_LIMIT_PERIOD)
    unaccepted = recent.filter(challenger__owner=player.owner_id).exclude(state=Challenge.State.ACCEPTED)
    if unaccepted.count() >= MAX_UNACCEPTED_FROM_PROGRAMS:
        message = _("In 24 hours, %(name)s has left %(limit)d challenges from this owner's programs unaccepted.")
        raise Refusal("too_many_unaccepted", message, name=other, limit=MAX_UNACCEPTED_FROM_PROGRAMS)


def check_may_accept(challenge: Challenge, player: User) -> None:
    challenger = challenge.challenger
    if not challenge.is_pending:
        raise challenge_is_over(challenge)
    if player == challenger:
        raise Refusal("yourself", _("This is your own challenge. Another player has to accept it."))
    if not (challenge.opponent_id == player.pk or (challenge.is_link and not player.is_program)):
        raise Refusal("not_yours", _("That challenge is for another player."))
    check_may_play(player)
    check_available(player, challenger)
    check_both_have_room(duels_with_people(player, challenger), player, challenger)
    check_rated_pair_limit(player, challenger, challenge.terms)


def challenge_is_over(challenge: Challenge) -> Refusal:
    """Says what became of a challenge that is no longer pending."""
    match challenge.state:
        case Challenge.State.ACCEPTED if challenge.is_link:
            return Refusal("link_used", _("This link has been used. It works only once."))
        case Challenge.State.ACCEPTED:
            return Refusal("accepted", _("That challenge has already been accepted."))
        case Challenge.State.DECLINED:
            return Refusal("declined", _("That challenge was declined."))
        case Challenge.State.WITHDRAWN:
            return Refusal("withdrawn", _("That challenge was withdrawn."))
    return Refusal("expired", _("That challenge has expired. A challenge lasts 7 days."))


def check_both_have_room(live_duels: list[Duel], player: User, opponent: User | None) -> None:
    if not has_room_for_a_card(live_duels, player.pk):
        raise _too_many_cards()
    if opponent and not has_room_for_a_card(live_duels, opponent.pk):
        raise Refusal("opponent_busy", _("%(name)s has too many unfinished cards just now."), name=opponent)


def check_may_invite(duel: Duel, host: User, invitee: User) -> None:
    if duel.host_id != host.pk or not has_a_free_seat(duel):
        raise Refusal("not_waiting", _("You can invite only to a table of yours that has a free seat."))
    if invitee == host:
        raise Refusal("yourself", _("You cannot invite yourself."))
    if invitee.is_program:
        raise Refusal("program", _("A program cannot sit at an open table. Challenge it instead."))
    check_available(host, invitee)
    if invitee.pk in duel.closed_to:
        raise Refusal("closed", _("You rolled here while %(name)s was blocked. Open another table."), name=invitee)
    if invitee.pk in duel.barred:
        raise Refusal("barred", _("%(name)s left this table, and cannot return to it."), name=invitee)
    if not duel.terms.admits(strength := invitee.rating.strength):
        message = _("%(name)s has a strength of %(strength)d, above this table's limit of %(limit)d.")
        raise Refusal("too_strong", message, name=invitee, strength=strength, limit=duel.max_strength)
    check_rated_pair_limit(host, invitee, duel.terms)


def check_available(player: User, other: User) -> None:
    if other.is_site_bot:
        raise Refusal("bot", _("A bot needs no invitation: choose it in the lobby."))
    if not other.is_active or are_blocked(player, other):
        raise _unavailable(other)


def _unavailable(other: User) -> Refusal:
    return Refusal("unavailable_player", _("You cannot play with %(name)s."), name=other)


def check_rated_pair_limit(player: User, other: User, terms: Terms) -> None:
    """Limit the rated duels between two players, so that one cannot feed the other rating points all day."""
    if not terms.rated:
        return
    together = Q(host=player, guest=other) | Q(host=other, guest=player)
    recent = Duel.objects.filter(together, rated=True, paired_at__gt=timezone.now() - PAIR_LIMIT_PERIOD)
    if recent.count() >= MAX_RATED_PER_PAIR:
        message = _("You and %(name)s have sat down to %(limit)d rated duels in 24 hours, which is the limit.")
        raise ChallengeOffer("too_many_rated", message, other, replace(terms, rated=False))
