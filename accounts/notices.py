"""The inbox."""

from collections.abc import Sequence
from datetime import timedelta
from functools import cache
from typing import Any, Literal

from django.http import HttpRequest
from django.utils import timezone

from accounts.live.hub import hub
from accounts.models import Mail, Notice, User

INBOX_SIZE = 50
KEPT_FOR = timedelta(days=90)
MAILED = {Notice.Kind[name] for name in ("WIN", "DRAW", "LOSS", "VOID", "INVITED", "REMATCH_OFFERED")}


def notify(player_id: int, kind: Notice.Kind, actor_id: int | None = None, duel_id: str = "", **details: Any) -> None:
    reader = User.objects.filter(pk=player_id, deleted_at=None, is_bot=False)
    wants_mail = reader.values_list("wants_mail", flat=True).first()
    if wants_mail is None:
        return
    notice = Notice.objects.create(player_id=player_id, kind=kind, actor_id=actor_id, duel_id=duel_id, details=details)
    if wants_mail and kind in MAILED:
        Mail.objects.create(player_id=player_id, notice=notice)
    wake(player_id)


def retract(player_id: int, kind: Notice.Kind, duel_id: str) -> None:
    """Take back a question that needs no answer any more, an invitation even if it has lapsed."""
    kinds = [kind, Notice.Kind.INVITATION_LAPSED] if kind == Notice.Kind.INVITED else [kind]
    questions = Notice.objects.filter(player_id=player_id, kind__in=kinds, duel_id=duel_id)
    notice_ids = list(questions.values_list("pk", flat=True))
    questions.delete()
    wake(player_id, outdated=notice_ids)


def tell_the_invited_too_late(duel_id: str) -> None:
    """Their invitation turns into the offer of another table."""
    invitations = Notice.objects.filter(kind=Notice.Kind.INVITED, duel_id=duel_id)
    invited = list(invitations.values_list("player", "pk"))
    Mail.objects.filter(notice__in=invitations).delete()
    invitations.update(kind=Notice.Kind.INVITATION_LAPSED)
    for invitee_id, notice_id in invited:
        wake(invitee_id, outdated=[notice_id])


def mark_read(player_id: int, **which: Any) -> None:
    unread = Notice.objects.filter(player_id=player_id, read=False, **which)
    # Asking first spares most page views a write.
    if unread.exists() and unread.update(read=True):
        wake(player_id)


def wake(player_id: int, about: Literal["inbox", "session"] = "inbox", outdated: Sequence[int] = ()) -> None:
    """Have the player's open pages look at it again, and take down the toasts of the `outdated` notices."""
    hub.publish_on_commit("player", player_id, {"about": about, "outdated": outdated})


def forget_old() -> None:
    Notice.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()


def unread_for_templates(request: HttpRequest) -> dict[str, Any]:
    return {"unread": cache(lambda: Notice.objects.filter(player_id=request.user.pk or 0, read=False).count())}
