"""Which measures a moderator may take. Measures call these checks, and pages use them to decide on buttons."""

from django.db.models import Model
from django.utils.translation import gettext_lazy as _

from accounts.models import Measure, User
from accounts.players.sanctions import SHUTTING_OUT, is_banned
from config.web.refusals import Refusal
from duels.models import Duel, Outcome, Status
from duels.selectors.duels import live_duels_of, load, played_by
from lobby.daily.models import Entry, State
from lobby.groups.models import Group, GroupResult, MonthScore
from lobby.groups.selectors import admins_of
from lobby.moderation.cheating.refunds import recent_wins
from lobby.moderation.models import Appeal, Report, Suspicion
from lobby.tournaments.models import Entrant, Tournament
from lobby.tournaments.services.conflicts import duels_in_tournaments_of

Kind = Measure.Kind


def check_may_take(moderator: User, kind: Kind, target: Model) -> None:
    if isinstance(target, Report | Suspicion):
        if any(player.is_superuser for player in accused_in(target)) and not moderator.is_superuser:
            raise Refusal("out_of_reach", _("Only a superuser can dismiss a case about a superuser."))
    elif isinstance(target, Appeal):
        _check_may_act_on(moderator, target.player)
    elif isinstance(target, Duel):
        _check_may_rule_on(moderator, kind, target)
    elif isinstance(target, Tournament):
        _check_may_act_on(moderator, target.organiser)
        if kind == Kind.CANCEL and target.entrants.filter(player=moderator).exists():
            message = _("You have joined this tournament, so you cannot cancel it. A colleague can.")
            raise Refusal("own_tournament", message)
    elif isinstance(target, Group):
        _check_may_act_on(moderator, *admins_of(target))
        if kind == Kind.DISBAND and target.memberships.current().filter(player=moderator).exists():
            raise Refusal("own_group", _("You are in this group, so you cannot close it. A colleague can."))
    elif isinstance(target, Measure):
        _check_may_undo(moderator, target)
    else:
        assert isinstance(target, User)
        _check_may_take_on_player(moderator, kind, target)


def accused_in(case: Report | Suspicion) -> list[User]:
    """The players whom a case is about. A spectator's report is about both players.

    The site's bots are never accused. A program is accused together with its owner, who answers for it.
    """
    if isinstance(case, Suspicion):
        return [player for player in (case.player, case.partner) if player]
    if case.group_id and not case.player:  # A group's admins answer for it, though the report names none of them.
        group = Group.objects.filter(pk=case.group_id).first()
        return [admin for admin in admins_of(group) if admin.pk != case.reporter_id] if group else []
    players = [case.player] if case.player else [seat.player for seat in load(case.duel_id).seats]
    with_owners = dict.fromkeys(each for player in players if player for each in (player, player.owner))
    return [each for each in with_owners if each and not each.is_site_bot and each.pk != case.reporter_id]


def _check_may_act_on(moderator: User, *players: User) -> None:
    for player in (each.owner or each for each in players):
        if player == moderator or player.is_superuser or (player.is_staff and not moderator.is_superuser):
            message = _("Nobody can act on themselves or on a superuser, and only a superuser on a moderator.")
            raise Refusal("out_of_reach", message)


def _check_may_rule_on(moderator: User, kind: Kind, duel: Duel) -> None:
    players = [seat.player for seat in duel.seats if seat.player]
    winner = duel.results.filter(outcome=Outcome.WIN).first() if kind == Kind.ANNUL else None
    # Annulling a banned player's win only helps the loser, so it is allowed even if the loser is another moderator.
    if winner and is_banned(winner.player_id):
        players = [player for player in players if player.pk in (winner.player_id, moderator.pk)]
    _check_may_act_on(moderator, *players)
    if Entrant.objects.filter(player=moderator, tournament__pairings__duel=duel).exists():
        message = _("You have joined this duel's tournament, so you cannot rule on the duel. A colleague can.")
        raise Refusal("own_tournament", message)
    if kind != Kind.UNDO and _is_a_rivals_daily_card(moderator, duel):
        message = _(
            "You played that date's daily duel, and could move up without this card. A colleague can act on it."
        )
        raise Refusal("own_daily_duel", message)
    if kind == Kind.ANNUL and _is_a_rivals_duel_in_a_group(moderator, duel):
        message = _("You could move up in a group of yours without this duel. A colleague can annul it.")
        raise Refusal("own_group", message)


def _is_a_rivals_duel_in_a_group(moderator: User, duel: Duel) -> bool:
    """Whether the duel gave a point or half to somebody who has at least the moderator's points in that table."""
    for result in GroupResult.objects.filter(duel=duel, margin__gte=0):
        table = MonthScore.objects.filter(group=result.group_id, month=result.month)
        points = {
            each.player_id: each.half_points for each in table.filter(player__in=[moderator.pk, result.player_id])
        }
        if moderator.pk in points and points.get(result.player_id, 0) >= points[moderator.pk]:
            return True
    return False


def _is_a_rivals_daily_card(moderator: User, duel: Duel) -> bool:
    """Whether this daily card could rank ahead of the moderator's own. Only a finished, lower total cannot."""
    theirs = Entry.objects.filter(duel=duel).first()
    own = theirs and Entry.objects.filter(day=theirs.day_id, player=moderator).exclude(state=State.VOID).first()
    if not own:
        return False
    return (
        duel.status != Status.FINISHED
        or not own.is_finished
        or duel.seats[0].card.total >= own.duel.seats[0].card.total
    )


def _check_may_undo(moderator: User, measure: Measure) -> None:
    if measure.player is None:
        _check_may_rule_on(moderator, Kind.UNDO, load(measure.duel_id))
        return
    _check_may_act_on(moderator, measure.player)
    own_duels = duels_in_tournaments_of(moderator).values("pk")
    # A ban skips its own moderator's tournaments. If that moderator joined one later, they play without a place in it,
    # so they may still undo the ban.
    if measure.moderator != moderator and measure.parts.filter(in_force=True, duel_id__in=own_duels).exists():
        message = _("This ban annulled a duel in a tournament that you have joined. A colleague can undo it.")
        raise Refusal("own_tournament", message)
    later_renames = measure.player.measures.filter(kind=Kind.RENAME, in_force=True, pk__gt=measure.pk)
    if measure.kind == Kind.RENAME and later_renames.exists():
        raise Refusal("renamed_since", _("This player was renamed again. Undo that first."))


def can_be_banned_after_leaving(deleted: User) -> bool:
    """A deleted account can be banned while it has wins to annul. Otherwise a cheat could leave to stop a refund."""
    return recent_wins(deleted).exists()


def _check_may_take_on_player(moderator: User, kind: Kind, player: User) -> None:
    _check_may_act_on(moderator, player)
    if player.is_program and kind != Kind.RENAME:
        raise Refusal("program", _("A program can only be renamed. For anything else, act on its owner."))
    if (
        player.is_site_bot
        or player.is_visitor
        or (player.deleted_at and not (kind == Kind.BAN and can_be_banned_after_leaving(player)))
    ):
        raise Refusal("nobody", _("Nobody is behind that account."))
    if kind not in SHUTTING_OUT:
        return
    if player.measures.filter(kind=Kind.BAN, in_force=True).exists():
        raise Refusal("banned", _("That player is banned already."))
    if live_duels_of([moderator.pk]).filter(played_by([each.pk for each in player.with_programs()])).exists():
        message = _("You are in a duel with %(name)s, so you cannot suspend or ban them. A colleague can.")
        raise Refusal("own_opponent", message, name=player)
