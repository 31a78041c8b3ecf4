"""The sentences in which a measure's form says what it would do to particular duels and tournaments."""

from collections.abc import Iterator
from dataclasses import replace

from django.db.models import Model
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import Measure, User, lock
from accounts.players.sanctions import SHUTTING_OUT, sanctions_of
from accounts.programs.services import programs_of
from duels.kinds import kind_of
from duels.models import Duel
from duels.selectors.duels import live_duels_of, load
from lobby.daily.dates import has_closed
from lobby.daily.models import Entry
from lobby.moderation.cheating.refunds import recent_wins, wins_to_annul
from lobby.tournaments.models import UNFINISHED, Pairing, Phase, Tournament
from lobby.tournaments.rules.standings import NoPlace, best_play
from lobby.tournaments.selectors.state import TournamentState, read_state
from lobby.tournaments.services.conflicts import joined_by, sanction_helps_moderator
from lobby.tournaments.services.locks import lock_tournament

Kind = Measure.Kind

MOST_NAMED = 6  # in one list of players


def consequences_of(moderator: User, kind: Kind, target: Model) -> list[str]:
    if isinstance(target, User) and kind in SHUTTING_OUT:
        return [
            *_of_leaving_duels(target),
            *_of_owning_programs(target),
            *_of_losing_organiser(kind, target),
            *_of_sanction(moderator, kind, target),
            *(_of_annulling_wins(moderator, target) if kind == Kind.BAN else ()),
        ]
    if isinstance(target, Duel):
        return [*_of_ruling(kind, target), *_of_ruling_on_a_daily_card(moderator, target)]
    if isinstance(target, Tournament) and kind == Kind.CANCEL:
        return [_of_cancelling(target)]
    if isinstance(target, Measure) and target.kind == Kind.ANNUL:
        return list(_of_ruling(Kind.UNDO, load(target.duel_id)))
    if isinstance(target, Measure) and target.kind in SHUTTING_OUT:
        return list(_of_lifting(target))
    return []


def lock_affected(moderator: User, target: Model) -> None:
    """Locks the tournaments and players that the measure affects, so that its consequences cannot change."""
    if isinstance(target, Measure):
        target = target.player or load(target.duel_id)
    tournaments, player_ids = [], []
    if isinstance(target, Tournament):
        tournaments = [target]
    elif isinstance(target, Duel):
        tournaments, player_ids = list(Tournament.objects.filter(pairings__duel=target)), list(target.player_ids)
    elif isinstance(target, User):
        theirs = joined_by(target), Tournament.objects.filter(organiser=target)
        tournaments, player_ids = [each for some in theirs for each in some.filter(status__in=UNFINISHED)], [target.pk]
    for tournament_id in sorted({each.pk for each in tournaments}):
        lock_tournament(tournament_id)
    lock(moderator.pk, *player_ids)


def _of_leaving_duels(player: User) -> Iterator[str]:
    for duel in live_duels_of([player.pk]).order_by("opened_at", "pk"):
        seat = duel.seat_of(player.pk)
        assert seat
        tournament = Tournament.objects.filter(pairings__duel=duel, cancelled=False).first()
        names = {"duel": duel.pk, "opponent": seat.other.player, "tournament": tournament, "kind": kind_of(duel).label}
        if tournament:
            yield _("Their duel against %(opponent)s in “%(tournament)s” is void, and they forfeit it.") % names
        elif kind_of(duel).is_solo:
            yield _("Their unfinished card %(duel)s (%(kind)s) ends with no result.") % names
        elif seat.started and seat.other.player:
            yield _("Their duel %(duel)s against %(opponent)s is void.") % names
        elif seat.other.player:
            yield _("They lose their seat against %(opponent)s at table %(duel)s.") % names
        else:
            yield _("Their waiting table %(duel)s is closed.") % names


def _of_owning_programs(player: User) -> Iterator[str]:
    if programs := [each.username for each in programs_of(player)]:
        text = _("Their programs are shut out too, and those programs' unfinished duels are void: %(names)s.")
        yield text % {"names": ", ".join(programs)}


def _of_losing_organiser(kind: Kind, player: User) -> Iterator[str]:
    for tournament in Tournament.objects.filter(organiser=player, status__in=UNFINISHED).order_by("pk"):
        if tournament.status == Phase.RUNNING and tournament.is_held:
            text = _("They organise “%(tournament)s”, which goes on without them. Its hold is lifted.")
        elif tournament.status == Phase.RUNNING:
            text = _("They organise “%(tournament)s”, which goes on without them.")
        elif kind == Kind.BAN:
            text = _("They organise “%(tournament)s”, which is called off. Undoing the ban brings it back.")
        else:
            text = _("They organise “%(tournament)s”, which is on hold until they are back.")
        yield text % {"tournament": tournament}


def _of_sanction(moderator: User, kind: Kind, player: User) -> Iterator[str]:
    joined = joined_by(player) if kind == Kind.BAN else joined_by(player).filter(status__in=UNFINISHED)
    for state in map(read_state, joined):
        tournament, names = state.tournament, {"tournament": state.tournament}
        after = replace(state, bans=state.bans | {player.pk: moderator.pk}) if kind == Kind.BAN else state
        if tournament.has_rounds_to_pair and not state.entrants[player.pk].is_removed:
            yield _("They are not paired in “%(tournament)s” while they are shut out.") % names
        if kind == Kind.BAN and tournament.status == Phase.RUNNING:
            yield _("They get no place and no prize in “%(tournament)s”.") % names
        yield from _changes(state, after)
        if sanction_helps_moderator(state, moderator.pk, player.pk):
            text = _("This would help you in “%(tournament)s”, so you give up your place there, even if it is undone.")
            yield text % names
        elif _has_given_up(after, moderator) and not _has_given_up(state, moderator):
            text = _(
                "This would improve your own place in “%(tournament)s”, "
                "so you have no place there while the ban stands."
            )
            yield text % names


def _of_annulling_wins(moderator: User, cheat: User) -> Iterator[str]:
    wins = wins_to_annul(moderator, cheat)
    if count := wins.count():
        victims = User.objects.filter(pk__in=wins.values("opponent")).order_by("name_key")
        text = ngettext(
            "If the ban is for cheating, it annuls %(count)d rated win, over %(players)s.",
            "If the ban is for cheating, it annuls %(count)d rated wins, over %(players)s.",
            count,
        )
        yield text % {"count": count, "players": _first_of(list(map(str, victims)))}
    for tournament in Tournament.objects.filter(pairings__duel__in=wins.values("duel")).distinct().order_by("pk"):
        text = _("That includes play in “%(tournament)s”. Neither player scores for it, so places may change.")
        yield text % {"tournament": tournament}
    if left := recent_wins(cheat).count() - count:
        text = ngettext(
            "%(count)d rated win stays, because it is over you or in a tournament of yours. A colleague can annul it.",
            "%(count)d rated wins stay, because they are over you or in a tournament of yours. A colleague can annul "
            "them.",
            left,
        )
        yield text % {"count": left}


def _first_of(names: list[str]) -> str:
    return ", ".join(names[:MOST_NAMED]) + (f" +{len(names) - MOST_NAMED}" if len(names) > MOST_NAMED else "")


def _has_given_up(state: TournamentState, moderator: User) -> bool:
    standing = state.standings_by_player.get(moderator.pk)
    return bool(standing and standing.no_place is NoPlace.GAVE_UP)


def _of_lifting(sanction: Measure) -> Iterator[str]:
    player = sanction.player
    assert player
    stays_out = sanctions_of(player.pk).exclude(pk=sanction.pk).exists()
    if stays_out:
        yield _("Another sanction is in force, so they stay shut out.")
    if count := sanction.parts.filter(in_force=True).count():
        text = ngettext(
            "%(count)d win that the ban annulled counts again, and its loser is told.",
            "%(count)d wins that the ban annulled count again, and their losers are told.",
            count,
        )
        yield text % {"count": count}
    organised = Tournament.objects.filter(organiser=player).order_by("pk")
    for tournament in organised.filter(called_off_by_ban=True) if sanction.kind == Kind.BAN else ():
        yield _("“%(tournament)s”, which the ban called off, is on again.") % {"tournament": tournament}
    for tournament in () if stays_out else organised.filter(status=Phase.OPEN):
        yield _("“%(tournament)s” is no longer on hold for their sanction.") % {"tournament": tournament}
    for tournament in joined_by(player):
        names = {"tournament": tournament}
        if tournament.has_rounds_to_pair and not stays_out:
            yield _("They can play in “%(tournament)s” again.") % names
        if sanction.kind == Kind.BAN and tournament.status == Phase.RUNNING:
            yield _("They can have a place in “%(tournament)s” again.") % names
        elif sanction.kind == Kind.BAN and tournament.has_final_places:
            state = read_state(tournament)
            other_bans = {pk: by for pk, by in state.bans.items() if pk != player.pk}
            yield from _changes(state, replace(state, bans=other_bans))


def _of_ruling(kind: Kind, duel: Duel) -> Iterator[str]:
    yield _("Players: %(names)s.") % {"names": ", ".join(str(seat.player) for seat in duel.seats if seat.player)}
    pairing = Pairing.objects.filter(duel=duel).select_related("tournament").first()
    if pairing is None:
        return
    names = {"tournament": pairing.tournament, "round": pairing.round}
    if kind == Kind.UNDO:
        yield _("This duel belongs to round %(round)d of the tournament “%(tournament)s”. It scores again.") % names
    else:
        yield _("This duel belongs to round %(round)d of the tournament “%(tournament)s”. Neither scores.") % names
    if pairing.tournament.has_final_places:
        yield from _changes(read_state(pairing.tournament), read_state(pairing.tournament, reversing=duel.pk))


def _of_ruling_on_a_daily_card(moderator: User, duel: Duel) -> Iterator[str]:
    day = Entry.objects.filter(duel=duel).values_list("day", flat=True).first()
    if day and duel.host_moves and not (has_closed(day) or Entry.objects.filter(day=day, player=moderator).exists()):
        yield _("This is a card of a daily duel that you have not played. After this, you cannot play that date.")


def _of_cancelling(tournament: Tournament) -> str:
    if tournament.status == Phase.OPEN:
        return _("It has not begun.")
    if tournament.status == Phase.RUNNING:
        return _("It has begun, and nobody will get a place.")
    count = tournament.entrants.exclude(place=None).count()
    text = ngettext(
        "It is over, and %(count)d player loses their place.",
        "It is over, and %(count)d players lose their places.",
        count,
    )
    return text % {"count": count}


def _changes(before: TournamentState, after: TournamentState) -> Iterator[str]:
    """Describes changes to the final places and the prize. A running tournament has none worth listing."""
    tournament = before.tournament
    if not tournament.has_final_places:
        return
    moves = [
        f"{before.entrants[pk].player} ({_place(before, pk)} → {_place(after, pk)})"
        for pk in before.standings_by_player
        if before.places.get(pk) != after.places.get(pk)
    ]
    if moves:
        text = _("Final places change in “%(tournament)s”, and these players are told: %(players)s.")
        yield text % {"tournament": tournament, "players": _first_of(moves)}
    if (former := _best_players(before)) != (new := _best_players(after)):
        text = _("Best play changes in “%(tournament)s”: %(former)s → %(new)s.")
        yield text % {"tournament": tournament, "former": former, "new": new}


def _place(state: TournamentState, player_id: int) -> str:
    return str(state.places.get(player_id) or _("no place"))


def _best_players(state: TournamentState) -> str:
    names = sorted(str(state.entrants[each.player_id].player) for each in best_play(state.standings))
    return ", ".join(names) or _("nobody")
