"""The top of a player's lobby: challenges to answer, unfinished duels, and challenges that they have sent."""

from django.utils.safestring import SafeString

from accounts.players.badges import Badge
from config.live.fragments import fragment
from duels.selectors.duels import skip_if_damaged
from duels.selectors.viewing import DuelView, view_of
from lobby.admission.obstacles import OpenTable, why_cannot_sit
from lobby.models import Challenge
from lobby.selectors import OwnContents

MAX_REQUESTS = 5  # challenges and invitations together; the inbox has the rest
MAX_OWN_DUELS = 30
# More rows than these would push the first open table off a small phone's screen, so the rest are folded.
ROWS_SHOWN, ROWS_BESIDE_A_REQUEST = 3, 1


def render_waiting(own: OwnContents, language: str) -> SafeString:
    received = [each for each in own.challenges if each.challenger_id != own.player_id]
    sent = [_sent(each, language) for each in own.challenges if each.challenger_id == own.player_id]
    requests = _requests(own, received, language)
    views = _readable_views(own)
    duels = _duel_rows(own, views, language)
    others, count = duels + sent, ROWS_BESIDE_A_REQUEST if requests else ROWS_SHOWN
    in_the_inbox = len(received) + len(own.invitations) - len(requests)
    unlisted = len(views) - len(duels) + own.more_duels
    return fragment(
        "lobby/live/waiting.html",
        language,
        shown=(*requests[:1], *others[:count]),
        folded=(*requests[1:], *others[count:]),
        folded_challenges=len(requests[1:]) + in_the_inbox,
        folded_sent=min(len(sent), len(others[count:])),
        folded_duels=len(duels[count:]) + unlisted,
        in_the_inbox=in_the_inbox,
        unlisted=unlisted,
        damaged=len(own.duels) - len(views),
    )


def _requests(own: OwnContents, received: list[Challenge], language: str) -> list[SafeString]:
    candidate = own.candidate
    rows = [
        fragment(
            "lobby/live/request.html",
            language,
            challenge_id=each.pk,
            player=Badge.of(each.challenger),
            terms=each.terms,
            is_rematch=bool(each.rematch_of_id),
            obstacle="" if candidate.has_room else "too_many_cards",
        )
        for each in received[:MAX_REQUESTS]
    ]
    for invitation in own.invitations[: MAX_REQUESTS - len(rows)]:
        table = OpenTable.of(invitation.duel)
        values = {"player": table.host, "terms": table.terms, "obstacle": why_cannot_sit(table, candidate)}
        rows.append(fragment("lobby/live/request.html", language, table=table, **values))
    return rows


def _sent(challenge: Challenge, language: str) -> SafeString:
    other = Badge.of(challenge.opponent) if challenge.opponent else None  # A challenge by link has no opponent yet.
    return fragment(
        "lobby/live/sent_challenge.html", language, challenge_id=challenge.pk, other=other, terms=challenge.terms
    )


def _readable_views(own: OwnContents) -> list[DuelView]:
    views = []
    for duel in own.duels:
        with skip_if_damaged(duel.pk):
            views.append(view_of(duel, own.player_id))
    return views


def _duel_rows(own: OwnContents, views: list[DuelView], language: str) -> list[SafeString]:
    rows, waiting = [], [view.id for view in views if not view.other.player]
    for view in sorted(views, key=_urgency)[:MAX_OWN_DUELS]:
        invitees = ", ".join(each.invitee.username for each in own.sent_invitations if each.duel_id == view.id)
        with skip_if_damaged(view.id):
            rows.append(_my_duel(view, waiting.index(view.id) + 1 if view.id in waiting else 0, invitees, language))
    return rows


def _urgency(view: DuelView) -> tuple[bool, bool, float]:
    """The cards that the player has yet to fill come first, and among those the one whose clock runs out soonest.

    A table without an opponent or a roll comes after them, because nothing is lost when its time runs out.
    """
    is_idle = not (view.other.player or view.own.card.started)
    return not view.playing, is_idle, view.own.deadline_ms or float("inf")


def _my_duel(view: DuelView, number: int, invitees: str, language: str) -> SafeString:
    """`number` tells the player's waiting tables apart. It counts them in the order in which they were opened."""
    return fragment(
        "lobby/live/my_duel.html",
        language,
        duel_id=view.id,
        kind=view.kind,
        opponent=view.other.player,
        terms=None if view.other.player else view.terms,
        number=number,
        invitees=invitees,
        own_round=view.own.visible.round_number,
        other_round=view.other.visible.round_number,
        deadline=view.own.deadline_ms,
    )
