"""Being shut out. A player is inactive exactly while a suspension or a ban is in force, or once deleted."""

from django.db import transaction
from django.db.models import F, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.cache import add_never_cache_headers

from accounts.locks import lock
from accounts.models import Measure

SHUTTING_OUT = (Measure.Kind.SUSPEND, Measure.Kind.BAN)


def sanctions_of(player_id: int) -> QuerySet[Measure]:
    """Those in force, the longest first."""
    measures = Measure.objects.filter(player=player_id, in_force=True, kind__in=SHUTTING_OUT)
    return measures.order_by(F("until").desc(nulls_first=True))


@transaction.atomic
def update_access(player_id: int) -> None:
    (player,) = lock(player_id)
    player.is_active = not (player.deleted_at or sanctions_of(player_id).exists())
    player.save(update_fields=["is_active"])


def end_served_suspensions() -> None:
    served = Measure.objects.filter(in_force=True, until__lte=timezone.now())
    for pk, player_id in served.values_list("pk", "player"):
        with transaction.atomic():
            lock(player_id)  # the player first, as an undo does
            Measure.objects.filter(pk=pk).update(in_force=False)
            update_access(player_id)


def tell_why(request: HttpRequest, sanction: Measure) -> HttpResponse:
    response = render(request, "accounts/shut_out.html", {"sanction": sanction}, status=403)
    add_never_cache_headers(response)
    return response
