"""What a viewer may see of a duel. Pages, sockets, programs and the admin get a card only from here."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from accounts.models import User
from accounts.players.badges import Badge
from config.live.fragments import in_milliseconds
from duels.kinds import Device, DiceAccess, Kind, kind_of
from duels.models import LIVE, Duel, Result, Seat, Side, Status
from duels.models.terms import Terms
from duels.rules import visibility
from duels.rules.card import ROUNDS, Card, play_all
from duels.rules.dice import commitment_of
from duels.rules.record import Record, RecordedSeat
from duels.rules.visibility import VisibleCard

_DECIDED = (Status.FINISHED, Status.VOID)


@dataclass(frozen=True, slots=True)
class SeatView:
    player: Badge | None
    visible: VisibleCard
    deadline_ms: int | None  # since 1970, as browsers count
    result: Result | None
    closing: str = ""  # Why the card was closed. It is shown at once, because it says nothing of the dice.

    @property
    def card(self) -> Card:
        return self.visible.card


@dataclass(frozen=True, slots=True)
class DuelView:
    id: str
    status: str
    terms: Terms
    invited: bool
    annulled: bool
    called_off: bool
    never_rolled: tuple[Badge, ...]  # the players who made the duel void by not rolling
    seed: str | None  # once it is revealed
    commitment: str
    own: SeatView  # for a spectator, the host
    other: SeatView
    own_moves: int | None  # None for a spectator
    own_last_move: str
    kind: Kind
    dice_access: DiceAccess

    @property
    def hides_both_cards(self) -> bool:
        """Whether the viewer is shown nothing of either card, not even how far it has got."""
        return self.dice_access is DiceAccess.NONE and not self.seated

    @property
    def has_replay(self) -> bool:
        has_a_roll = self.own.card.started or self.other.card.started
        return self.status in _DECIDED and self.dice_access >= DiceAccess.CARDS and has_a_roll

    @property
    def seated(self) -> bool:
        return self.own_moves is not None

    @property
    def is_live(self) -> bool:
        return self.status in LIVE

    @property
    def playing(self) -> bool:
        """Whether the viewer has a card to play."""
        return self.seated and self.is_live and not self.own.card.done

    @property
    def rounds_with_a_chance(self) -> int:
        """The rounds from which the viewer is told their chance to win while the other card is running, or 0.

        Only a player with a full card is told. A spectator could be a player who is watching their own duel.
        """
        is_waiting = self.seated and self.is_live and len(self.own.card.rounds) == ROUNDS
        return len(self.other.card.rounds) if is_waiting and not self.kind.shares_device else 0

    @property
    def bot_may_sit(self) -> bool:
        """Whether the viewer may hand the free seat to a bot."""
        is_free = self.kind.is_open and self.status == Status.WAITING
        return self.seated and is_free and not (self.terms.rated and self.own.card.started)


def dice_access_of(duel: Duel, viewer_id: int | None) -> DiceAccess:
    """What the viewer may see of shared dice. It makes no query for other kinds, or for a player in a live duel."""
    kind = kind_of(duel)
    if kind.shares_dice and duel.is_live and duel.seat_of(viewer_id):
        return DiceAccess.NONE
    return kind.dice_access(duel, viewer_id)


def device_at(duel: Duel, cookies: Mapping[str, str]) -> Device | None:
    """The browser with these cookies, if the duel's two players share it. Its seat then replaces any login."""
    return kind_of(duel).device_at(duel, cookies)


def player_id_at(duel: Duel, side: Side | None) -> int | None:
    return Seat(duel, side).player_id if side else None


def view_of(
    duel: Duel, viewer_id: int | None, dice_access: DiceAccess | None = None, device: Device | None = None
) -> DuelView:
    """The duel as this viewer may see it. The event loop cannot query, so callers there pass in `dice_access`.

    With `device`, the players have the names that were typed on it.
    """
    dice_access = dice_access_of(duel, viewer_id) if dice_access is None else dice_access
    mine = duel.seat_of(viewer_id)
    own, other = (mine, mine.other) if mine else duel.seats
    visible_cards = _visible_cards(duel, dice_access, own.card, other.card, is_seated=bool(mine))
    results = {result.player_id: result for result in duel.results.all()} if duel.status in _DECIDED else {}
    return DuelView(
        id=duel.pk,
        status=duel.status,
        terms=duel.terms,
        invited=duel.invited,
        annulled=duel.annulled,
        called_off=duel.called_off,
        never_rolled=tuple(Badge.of(seat.player) for seat in duel.seats if seat.player and seat.missed_first_roll),
        seed=duel.seed if duel.status in _DECIDED and dice_access is DiceAccess.SEED else None,
        commitment=commitment_of(duel.seed_bytes),
        own=_seat_view(own, visible_cards and visible_cards[0], results, device),
        other=_seat_view(other, visible_cards and visible_cards[1], results, device),
        own_moves=mine.move_count if mine else None,
        own_last_move=mine.last_move if mine else "",
        kind=kind_of(duel),
        dice_access=dice_access,
    )


def view_after_moves(view: DuelView, duel: Duel, viewer_id: int | None) -> DuelView:
    """A faster `view_of` for a player, if only moves have changed. It returns `view` itself if they are all hidden."""
    mine = duel.seat_of(viewer_id)
    assert mine
    visible_cards = _visible_cards(duel, view.dice_access, mine.card, mine.other.card, is_seated=True)
    assert visible_cards
    own, other = _with_visible(view.own, visible_cards[0]), _with_visible(view.other, visible_cards[1])
    if own is view.own and other is view.other:
        return view
    return replace(view, own=own, other=other, own_moves=mine.move_count, own_last_move=mine.last_move)


def _with_visible(seat: SeatView, visible: VisibleCard) -> SeatView:
    if visible == seat.visible:
        return seat
    return SeatView(seat.player, visible, seat.deadline_ms, seat.result, seat.closing)


def _seat_view(seat: Seat, visible: VisibleCard | None, results: dict[int, Result], device: Device | None) -> SeatView:
    badge, result = (Badge.of(seat.player), results.get(seat.player.pk)) if seat.player else (None, None)
    if badge and (number := _number_of(seat)):
        badge = badge._replace(number=number, typed_name=device.names[number - 1] if device else "")
    if visible is None:
        return SeatView(badge, visibility.fully_hidden(seat.duel.rules), None, result)
    return SeatView(badge, visible, in_milliseconds(seat.deadline), result, "" if visible.is_blind else seat.closing)


def _number_of(seat: Seat) -> int:
    """Two players on one device are known to others only as 1 and 2. Any other player has no number."""
    if not kind_of(seat.duel).shares_device:
        return 0
    return 1 if seat.side is Side.HOST else 2


def _visible_cards(
    duel: Duel, dice_access: DiceAccess, own: Card, other: Card, is_seated: bool
) -> tuple[VisibleCard, VisibleCard] | None:
    """What the viewer may see of `own` and of `other`, or None if both are hidden completely."""
    if duel.status in _DECIDED and dice_access >= DiceAccess.CARDS:
        return visibility.in_full(own), visibility.in_full(other)
    if is_seated and duel.blind and not own.done:
        return visibility.in_full(own), visibility.at_a_blind_table(other)
    if is_seated and own.closed and dice_access is DiceAccess.NONE:
        # Others can still play these dice, so giving up must not be a way to see the rest of the other card.
        return visibility.in_full(own), visibility.as_far_as_scored(other, own)
    if is_seated:
        return visibility.in_full(own), visibility.in_public(other, own)
    if dice_access is DiceAccess.NONE:
        return None
    if duel.blind:
        return visibility.at_a_blind_table(own), visibility.at_a_blind_table(other)
    return visibility.in_public(own, other), visibility.in_public(other, own)


def record_of(duel: Duel) -> Record | None:
    """The record of a finished duel, the host's seat first. Check `dice_access_of` before showing it to anybody."""
    if duel.status != Status.FINISHED:
        return None
    rules, seed = duel.rules, duel.seed_bytes
    # This avoids `seat.card`, because reviewing many duels would push the live cards out of its cache.
    seats = (RecordedSeat(recorded_name(seat), seat.moves, play_all(rules, seed, seat.moves)) for seat in duel.seats)
    return Record(rules, seed, tuple(seats), duel.blind, kind_of(duel).is_solo)


def recorded_name(seat: Seat) -> str:
    return f"Player {number}" if (number := _number_of(seat)) else public_name(seat.player)


def public_name(player: User | None) -> str:
    """A player's name in records and the API, where it is not translated."""
    if player and player.is_visitor:
        return "(visitor)"
    return player.username if player and not player.deleted_at else "(deleted)"
