"""Counts every finished tournament's places again by the corrected rules, and tells nobody.

It has its own copy of those rules, so that it gives the same places whatever later versions do.
"""

from collections import defaultdict
from typing import Any

from django.db import migrations
from django.db.models import Q

_MARGIN_CAP = 100


def _count_again(apps: Any, schema_editor: Any) -> None:
    Tournament, Measure = apps.get_model("tournaments", "Tournament"), apps.get_model("accounts", "Measure")
    undone = Measure.objects.exclude(undoes=None).values("undoes")
    bans = Measure.objects.filter(Q(in_force=True) | Q(player__deleted_at__isnull=False), kind="ban")
    banned_by = dict(bans.exclude(pk__in=undone).values_list("player", "moderator"))
    for tournament in Tournament.objects.filter(status="finished", cancelled=False).iterator(100):
        places = _places(_merits(apps, tournament), banned_by)
        for entrant in tournament.entrants.all():
            if entrant.place != places.get(entrant.player_id):
                tournament.entrants.filter(pk=entrant.pk).update(place=places.get(entrant.player_id))


def _merits(apps: Any, tournament: Any) -> dict[int, tuple[int, int, int]]:
    """For each player who rolled: their half points, the rounds that they neither forfeited nor missed, their margin."""
    half_points, rounds, margins = (defaultdict[int, int](int) for _ in range(3))
    rolled = set()
    for pairing in tournament.pairings.select_related("duel"):
        if (duel := pairing.duel) is None:
            half_points[pairing.host_id] += 2
            rounds[pairing.host_id] += 1
            continue
        for player_id, moves in ((duel.host_id, duel.host_moves), (duel.guest_id, duel.guest_moves)):
            if moves:
                rolled.add(player_id)
            if player_id not in pairing.forfeits:
                rounds[player_id] += 1
                half_points[player_id] += 2 if pairing.forfeits and not moves.endswith("close") else 0
    results = apps.get_model("duels", "Result").objects.filter(duel__in=tournament.pairings.values("duel"), counts=True)
    for player_id, total, other in results.values_list("player", "total", "opponent_total"):
        half_points[player_id] += 2 if total > other else int(total == other)
        margins[player_id] += max(-_MARGIN_CAP, min(_MARGIN_CAP, total - other))
    return {pk: (half_points[pk], rounds[pk], margins[pk]) for pk in rolled}


def _places(merits: dict[int, tuple[int, int, int]], banned_by: dict[int, int]) -> dict[int, int]:
    """A banned player has none, and nor has a moderator who banned somebody level with them or ahead."""
    placed = {
        pk: merit
        for pk, merit in merits.items()
        if pk not in banned_by and not any(banned_by.get(rival) == pk and merits[rival] >= merit for rival in merits)
    }
    return {pk: 1 + sum(other > merit for other in placed.values()) for pk, merit in placed.items()}


def _note_bans_of_organisers(apps: Any, schema_editor: Any) -> None:
    """So that undoing a ban from before this version brings back the tournaments that it called off."""
    Tournament, Measure = apps.get_model("tournaments", "Tournament"), apps.get_model("accounts", "Measure")
    cancelled = Measure.objects.filter(kind="cancel", tournament_id__isnull=False).values("tournament_id")
    for ban in Measure.objects.filter(kind="ban", in_force=True).iterator(100):
        theirs = Tournament.objects.filter(organiser=ban.player_id, round=0).exclude(pk__in=cancelled)
        theirs.filter(status="open").update(is_stale=True)
        for tournament in theirs.filter(cancelled=True, ended_at__gte=ban.made_at):
            theirs.filter(pk=tournament.pk).update(called_off_by_ban=True)
            tournament.entrants.filter(player=ban.player_id).update(is_removed=False)


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0002_rulings_and_sanctions"),
        ("accounts", "0009_bands"),
        ("duels", "0007_clock_indexes"),
    ]

    operations = [
        migrations.RunPython(_count_again, migrations.RunPython.noop),
        migrations.RunPython(_note_bans_of_organisers, migrations.RunPython.noop),
    ]
