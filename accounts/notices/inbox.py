"""Adds notices to a player's inbox, queues their mail and pushes, and takes them back."""

from datetime import timedelta
from functools import cache
from typing import Any

from django.http import HttpRequest
from django.utils import timezone

from accounts.models import Delivery, Notice, NoticeKind, User
from accounts.notices.mail.channel import MAIL
from accounts.notices.push.channel import PUSH
from accounts.players.events import refresh_pages
from config.live.presence import presence
from config.web.refusals import Refusal

INBOX_SIZE = 50
KEPT_FOR = timedelta(days=90)
_TIME_TO_BE_SEEN = timedelta(seconds=2)


def notify(player_id: int, kind: str, actor_id: int | None = None, duel_id: str = "", **details: Any) -> None:
    """Puts a notice in the inbox, and queues its push and mail. Bots, visitors and deleted players get none.

    A program has no inbox either. Its stream is woken, and reads for itself what has changed.
    """
    definition = NoticeKind.named(kind)
    reader = User.objects.registered().filter(pk=player_id).first()
    if reader and reader.is_program:
        refresh_pages(player_id)
    if reader is None or reader.is_bot:
        return
    notice = Notice.objects.create(player=reader, kind=kind, actor_id=actor_id, duel_id=duel_id, details=details)
    # An open page of theirs gets a moment to confirm that it has shown the notice, which withdraws the deliveries.
    due_at = notice.created_at + (_TIME_TO_BE_SEEN if presence.has(player_id) else timedelta())
    for channel in (PUSH, MAIL) if definition.topic else ():
        if channel.is_wanted_for(notice):
            for target in channel.targets_of(reader):
                Delivery.objects.create(channel=channel.name, player=reader, notice=notice, due_at=due_at, **target)
    refresh_pages(player_id)


def retract(player_id: int, kind: str, duel_id: str) -> None:
    """Deletes a notice whose question needs no answer any more, even if it has lapsed."""
    kinds = [kind, NoticeKind.named(kind).lapses_into]
    questions = Notice.objects.filter(player_id=player_id, kind__in=kinds, duel_id=duel_id)
    notice_ids = list(questions.values_list("pk", flat=True))
    questions.delete()
    refresh_pages(player_id, outdated=notice_ids)


def lapse(kind: NoticeKind, duel_id: str) -> None:
    """Turns every notice of this kind about the duel into `kind.lapses_into`, since it cannot be answered now."""
    for player_id, notice_id in Notice.objects.filter(kind=kind.name, duel_id=duel_id).values_list("player", "pk"):
        Delivery.objects.filter(notice=notice_id).delete()
        Notice.objects.filter(pk=notice_id).update(kind=kind.lapses_into)
        refresh_pages(player_id, outdated=[notice_id])


def with_refusals(notices: list[Notice], player: User) -> list[tuple[Notice, Refusal | None]]:
    """Pairs each notice with the refusal that a click on its buttons would get, if any."""
    found: dict[Notice, Refusal | None] = {}
    for alike in {type(notice.definition) for notice in notices}:
        found |= alike.refusals_for([notice for notice in notices if type(notice.definition) is alike], player)
    return [(notice, found.get(notice)) for notice in notices]


def forget_old() -> None:
    Notice.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()


def unread_for_templates(request: HttpRequest) -> dict[str, Any]:
    return {"unread": cache(lambda: Notice.objects.filter(player_id=request.user.pk or 0, read=False).count())}
