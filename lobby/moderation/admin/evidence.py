"""What a moderator is shown beside a case."""

from collections.abc import Collection
from typing import Any, NamedTuple

from django.db.models import Exists, Model, OuterRef, Q, QuerySet

from accounts.models import Measure, User
from duels.models import Duel, Result
from duels.ratings.statistics import history_of
from duels.selectors.duels import load, played_by, skip_if_damaged
from duels.selectors.viewing import view_of
from lobby.groups.models import Group, Membership
from lobby.groups.selectors import admins_of
from lobby.moderation.cheating.comparisons import Comparison, comparison_for, latest_close_calls
from lobby.moderation.models import Appeal, Report, Suspicion
from lobby.moderation.permissions import accused_in
from lobby.tournaments.models import Tournament

LATEST = 10


class PlayerEvidence(NamedTuple):
    player: User
    reports: int | None  # how many there are about them; None if they are the moderator who is looking
    results: list[Result]
    measures: list[Measure]
    suspicions: list[Suspicion]
    close_calls: Comparison | None


def about_players(player_ids: Collection[int]) -> Q:
    """The reports or measures that name one of these players, or name nobody and are about their duel or group.

    A group is theirs while they are one of its admins. What is about their programs is about them too.
    """
    player_ids = [*player_ids, *User.objects.filter(owner__in=player_ids).values_list("pk", flat=True)]
    theirs = Duel.objects.filter(played_by(player_ids), pk=OuterRef("duel_id"))
    run_by_them = Membership.objects.filter(player__in=player_ids, is_admin=True, group=OuterRef("group_id"))
    return Q(player__in=player_ids) | Q(Exists(theirs) | Exists(run_by_them), player=None)


def reports_about(player_ids: Collection[int]) -> QuerySet[Report]:
    return Report.objects.filter(about_players(player_ids)).exclude(player=None, reporter__in=player_ids)


def measures_seen_by(moderator_id: int) -> QuerySet[Measure]:
    """Newest first. A moderator does not see a case about them being dismissed, which would reveal its reporter."""
    as_partner = Suspicion.objects.filter(partner=moderator_id, handled_with=OuterRef("pk"))
    about_them = about_players([moderator_id]) | Q(Exists(as_partner))
    return Measure.objects.exclude(about_them & Q(kind=Measure.Kind.DISMISS)).order_by("-pk")


def reports_seen_by(moderator_id: int) -> QuerySet[Report]:
    """A moderator does not see the reports about themselves, which a colleague handles."""
    return Report.objects.exclude(about_players([moderator_id]))


def suspicions_seen_by(moderator_id: int) -> QuerySet[Suspicion]:
    return Suspicion.objects.exclude(player=moderator_id).exclude(partner=moderator_id)


def appeals_seen_by(moderator_id: int) -> QuerySet[Appeal]:
    return Appeal.objects.exclude(player=moderator_id)


def waiting_for(moderator_id: int) -> dict[str, int]:
    """How many cases wait in each queue, without those about the moderator."""
    return {
        "reports": reports_seen_by(moderator_id).filter(handled_with=None).count(),
        "suspicions": suspicions_seen_by(moderator_id).filter(dismissed_at=None).count(),
        "appeals": appeals_seen_by(moderator_id).filter(handled_with=None).count(),
    }


def evidence_for(row: Model, moderator_id: int) -> dict[str, Any]:
    """The template context for the players and the duel that are shown under the row's own fields."""
    players = []
    if isinstance(row, Report | Suspicion):
        players = accused_in(row)
    elif isinstance(row, User):
        players = [row, row.owner] if row.owner else [row]
    elif isinstance(row, Tournament):
        players = [row.organiser]
    elif isinstance(row, Appeal):
        players = [row.player]
    elif isinstance(row, Group):
        players = admins_of(row)
    context: dict[str, Any] = {"players": [_on_player(each, moderator_id) for each in players if not each.is_visitor]}
    if isinstance(row, Suspicion):
        context["comparison"] = comparison_for(row)
    elif isinstance(row, Appeal):  # The ban may have annulled the cards, which takes them out of the latest ones.
        settled = Suspicion.objects.filter(player=row.player_id, handled_with=row.measure_id).order_by("kind")
        context["comparison"] = next(filter(None, map(comparison_for, settled)), None)
    if isinstance(row, Duel | Report) and (duel_id := row.pk if isinstance(row, Duel) else row.duel_id):
        measures = measures_seen_by(moderator_id).filter(duel_id=duel_id)[:LATEST]
        with skip_if_damaged(duel_id):
            context["duel"] = {"view": view_of(load(duel_id), None), "measures": measures}  # as a spectator sees it
    return context


def _on_player(player: User, moderator_id: int) -> PlayerEvidence:
    reports = reports_about([player.pk]) & reports_seen_by(moderator_id)
    count = None if player.pk == moderator_id else reports.count()
    measures = measures_seen_by(moderator_id).filter(player=player)
    results = list(history_of(player)[:LATEST])
    suspicions = list(suspicions_seen_by(moderator_id).filter(player=player).order_by("-noted_at")[:LATEST])
    return PlayerEvidence(player, count, results, list(measures[:LATEST]), suspicions, latest_close_calls(player))
