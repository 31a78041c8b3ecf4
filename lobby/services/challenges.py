"""Challenges. Accepting one seats both players at a new duel, so no stranger can take either seat."""

from dataclasses import asdict, replace
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User, lock
from accounts.notices.inbox import notify, retract
from accounts.players.events import refresh_pages
from config.db.transactions import retried_transaction
from config.live.presence import presence
from config.web.refusals import Refusal
from duels.models import Duel
from duels.models.terms import Clock, Terms
from duels.services.seating import seat_both
from lobby import notices
from lobby.admission.checks import (
    MAX_PENDING_CHALLENGES,
    challenge_is_over,
    check_may_accept,
    check_may_challenge,
    check_program_is_not_pestering,
    check_rated_pair_limit,
)
from lobby.kinds import CHALLENGE, CHALLENGER_WAS_AWAY
from lobby.models import CHALLENGE_LASTS, Challenge
from lobby.services.invitations import throttle_invitations

KEPT_FOR = timedelta(days=90)  # For this long, an old link still says what became of its challenge.
_BATCH = 200


def default_clock(opponent: User | None) -> int:
    """Somebody who is not online may answer at any hour, so the two will probably play one after the other."""
    return Terms().clock if opponent and presence.has(opponent.pk) else Clock.LONG.value


@retried_transaction
def send(
    player: User, opponent: User | None, terms: Terms, request_key: str = "", rematch_of: Duel | None = None
) -> Challenge:
    """Challenge a player, or make a link if `opponent` is None.

    It replaces the player's pending challenge to the same opponent, but a rematch replaces only a rematch. If the
    opponent has already challenged the player on the same terms, it accepts that challenge instead.
    A duel with a program is casual, whatever the terms say.
    """
    player, *others = lock(player.pk, *([opponent.pk] if opponent else []))
    opponent = next(iter(others), None)
    has_a_program = player.is_program or bool(opponent and opponent.is_program)
    terms = replace(terms, max_strength=None, rated=terms.rated and not has_a_program)
    stored_terms = asdict(terms)
    challenge = Challenge(
        challenger=player,
        opponent=opponent,
        is_link=opponent is None,
        stored_terms=stored_terms,
        rematch_of=rematch_of,
        request_key=request_key,
    )
    if repeated := _repeated_by(challenge):
        return repeated
    check_may_challenge(player, opponent)
    if opponent:
        for crossing in _pending_to(player, opponent):
            if crossing.terms == challenge.terms:
                return _accept_in_place_of(crossing, challenge)
        check_rated_pair_limit(player, opponent, terms)
        check_program_is_not_pestering(player, opponent)
        withdraw_all(_pending_to(opponent, player).filter(rematch_of__isnull=rematch_of is None))
    if Challenge.objects.pending().filter(challenger=player).count() >= MAX_PENDING_CHALLENGES:
        message = _("You have %(limit)d challenges waiting for an answer. Withdraw one first.")
        raise Refusal("too_many_challenges", message, limit=MAX_PENDING_CHALLENGES)
    throttle_invitations(player, opponent)
    challenge.save(force_insert=True)
    if opponent:
        details = {"terms": stored_terms, "rematch_of": challenge.rematch_of_id}
        notify(opponent.pk, _question_for(challenge), player.pk, challenge.pk, **details)
    refresh_pages(player.pk)
    return challenge


def _pending_to(opponent: User, challenger: User) -> QuerySet[Challenge]:
    return Challenge.objects.pending().filter(challenger=challenger, opponent=opponent)


def _accept_in_place_of(crossing: Challenge, new: Challenge) -> Challenge:
    """The accepted challenge takes over the new one's key, so that a repeated request finds it."""
    accepted = accept(crossing, new.challenger)
    accepted.request_key, accepted.rematch_of_id = new.request_key, accepted.rematch_of_id or new.rematch_of_id
    accepted.save(update_fields=["request_key", "rematch_of"])
    return accepted


def _repeated_by(new: Challenge) -> Challenge | None:
    """The challenge that an equal request has already made, as with a double click or the Back button."""
    candidates: list[Challenge] = []
    if new.opponent:
        candidates += _pending_to(new.opponent, new.challenger).filter(rematch_of=new.rematch_of)
    if new.request_key:
        same_form = Challenge.objects.involving(new.challenger).filter(request_key=new.request_key)
        for each in same_form.filter(is_link=new.is_link):
            is_with_them = new.is_link or new.opponent_id in (each.challenger_id, each.opponent_id)
            if is_with_them and (each.is_pending or each.is_accepted):
                candidates.append(each)
    return next((each for each in candidates if each.terms == new.terms), None)


@retried_transaction
def accept(challenge: Challenge, player: User) -> Challenge:
    """Seat both players at the duel that has the challenge's id. After a refusal the challenge stays pending."""
    challenger, player = lock(challenge.challenger_id, player.pk)
    challenge = _reloaded(challenge)
    if challenge.is_accepted and challenge.opponent_id == player.pk:
        return challenge  # They are already seated, as after a double click.
    check_may_accept(challenge, player)
    challenge.opponent = player
    _settle(challenge, Challenge.State.ACCEPTED)
    if presence.has(challenger.pk):
        kind, news = CHALLENGE, notices.REMATCH_ACCEPTED if challenge.rematch_of_id else notices.CHALLENGE_ACCEPTED
    else:
        kind, news = CHALLENGER_WAS_AWAY, notices.ACCEPTED_WHILE_AWAY
    seat_both(challenger, player, challenge.terms, kind, challenge.pk)
    notify(challenger.pk, news, player.pk, challenge.pk)
    return challenge


@retried_transaction
def cancel(challenge: Challenge, player: User) -> None:
    """Withdraw the player's own challenge, or decline one that names them. Doing it twice is harmless."""
    lock(challenge.challenger_id)
    challenge = _reloaded(challenge)
    if player.pk not in (challenge.challenger_id, challenge.opponent_id):
        raise Refusal("not_yours", _("That challenge is for another player."))
    if challenge.is_accepted:
        raise challenge_is_over(challenge)
    if not challenge.is_pending:
        return
    if player.pk == challenge.challenger_id:
        _settle(challenge, Challenge.State.WITHDRAWN)
        return
    _settle(challenge, Challenge.State.DECLINED)
    if challenge.rematch_of_id:
        notify(challenge.challenger_id, notices.REMATCH_DECLINED, player.pk, challenge.rematch_of_id)
    else:
        notify(challenge.challenger_id, notices.CHALLENGE_DECLINED, player.pk)


def withdraw_all(challenges: QuerySet[Challenge]) -> None:
    for challenge in challenges.filter(state=Challenge.State.PENDING).order_by("pk"):
        _end_unanswered(challenge, Challenge.State.WITHDRAWN)


def expire() -> None:
    """A job that ends the challenges which nobody has answered in time."""
    now = timezone.now()
    overdue = Challenge.objects.filter(state=Challenge.State.PENDING, sent_at__lte=now - CHALLENGE_LASTS)
    for challenge in overdue[:_BATCH]:
        _end_unanswered(challenge, Challenge.State.EXPIRED)


def forget_old() -> None:
    old = Challenge.objects.filter(sent_at__lt=timezone.now() - KEPT_FOR)
    old.exclude(state=Challenge.State.PENDING).delete()


@retried_transaction
def _end_unanswered(challenge: Challenge, state: Challenge.State) -> None:
    lock(challenge.challenger_id)
    if (challenge := _reloaded(challenge)).state != Challenge.State.PENDING:
        return
    _settle(challenge, state)
    if state == Challenge.State.EXPIRED and not challenge.rematch_of_id:  # Many rematches are offered only in passing.
        notify(challenge.challenger_id, notices.CHALLENGE_EXPIRED, challenge.opponent_id)


def _reloaded(challenge: Challenge) -> Challenge:
    """Every change of a challenge locks its challenger first, so this stays current until the commit."""
    return Challenge.objects.select_related("challenger").get(pk=challenge.pk)


def _settle(challenge: Challenge, state: Challenge.State) -> None:
    challenge.state = state
    challenge.save(update_fields=["state", "opponent"])
    if challenge.opponent_id:
        retract(challenge.opponent_id, _question_for(challenge), challenge.pk)
    refresh_pages(challenge.challenger_id)


def _question_for(challenge: Challenge) -> str:
    return notices.REMATCH_OFFERED if challenge.rematch_of_id else notices.CHALLENGED
