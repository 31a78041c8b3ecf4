from datetime import datetime, timedelta
from enum import StrEnum
from functools import lru_cache
from typing import Generic, Self, TypeVar

from django.db import models
from django.db.models.base import ModelState
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import get_random_string
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from duels.models.terms import Clock, Terms
from duels.rules.card import Card, Rules
from duels.rules.dice import new_seed
from duels.rules.moves import Move, parse_move

_T = TypeVar("_T")

VOID_AFTER = timedelta(days=7)
SEPARATOR = ","  # between a seat's stored moves


def new_duel_id() -> str:
    return get_random_string(10, "abcdefghijkmnpqrstuvwxyz23456789")


def new_seed_hex() -> str:
    return new_seed().hex()


class Status(models.TextChoices):
    WAITING = "waiting", _("waiting for an opponent")
    PLAYING = "playing", _("in play")
    FINISHED = "finished", _("finished")
    VOID = "void", _("void")
    GONE = "gone", _("withdrawn")


class Closing(models.TextChoices):
    """Why a card was closed early. It has its own column because the stored move is just `close`."""

    GAVE_UP = "gave_up", _("gave up")
    TIME = "time", _("ran out of time")


class Side(StrEnum):
    HOST = "host"
    GUEST = "guest"


LIVE = (Status.WAITING, Status.PLAYING)


class Duel(models.Model):
    """A table with its two seats. Every update must increase `version`: see `duels.services.changes`."""

    id = models.CharField(primary_key=True, max_length=12, default=new_duel_id, editable=False)
    version = models.PositiveIntegerField(default=0)
    kind = models.CharField(max_length=16, default="table", editable=False)  # see `duels.kinds`
    status = models.CharField(_("status"), max_length=8, choices=Status, default=Status.WAITING)
    seed = models.CharField(max_length=64, default=new_seed_hex, editable=False)
    # Sent with the form that opens the table, so that sending it twice opens one.
    request_key = models.CharField(max_length=96, unique=True, null=True, editable=False)  # noqa: DJ001

    max_strength = models.IntegerField(null=True, blank=True)
    rated = models.BooleanField(_("rated"), default=True)
    clock = models.PositiveIntegerField(_("clock"), choices=Clock, default=Clock.NORMAL)
    bonus_from = models.PositiveSmallIntegerField(default=Rules().bonus_from)
    jokers = models.PositiveSmallIntegerField(default=Rules().jokers)
    blind = models.BooleanField(default=False)

    host = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False, verbose_name=_("host"))
    host_moves = models.TextField(default="")
    host_deadline = models.DateTimeField(null=True)
    host_done_at = models.DateTimeField(null=True)
    host_closing = models.CharField(max_length=8, choices=Closing, default="", editable=False)
    host_reminded = models.PositiveSmallIntegerField(null=True, editable=False)
    guest = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="+", db_index=False, verbose_name=_("guest")
    )
    guest_moves = models.TextField(default="")
    guest_deadline = models.DateTimeField(null=True)
    guest_done_at = models.DateTimeField(null=True)
    guest_closing = models.CharField(max_length=8, choices=Closing, default="", editable=False)
    guest_reminded = models.PositiveSmallIntegerField(null=True, editable=False)

    barred = models.JSONField(default=list)  # the ids of players who left or lost a seat here, and may not return
    # The ids of players who were blocked when somebody rolled here. They stay shut out after an unblock.
    # Otherwise a host could block everybody, roll, and unblock them only if the card is good.
    closed_to = models.JSONField(default=list)
    invited = models.BooleanField(default=False)  # whether an invitation is pending
    void_at = models.DateTimeField(null=True)  # when the table stops waiting; set only while a seat is free
    wait_left = models.DurationField(default=VOID_AFTER)  # the waiting time that resumes if a player leaves
    opened_at = models.DateTimeField(_("opened"), default=timezone.now)
    paired_at = models.DateTimeField(null=True)
    # By either player, perhaps before the other sat down. It is None if that roll is older than this column.
    first_roll_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(_("ended"), null=True)
    annulled = models.BooleanField(_("annulled"), default=False)
    called_off = models.BooleanField(default=False)  # by a moderator

    class Meta:
        verbose_name = _("duel")
        verbose_name_plural = _("duels")
        indexes = [
            models.Index(fields=["status", "-opened_at"], name="duel_by_status"),
            models.Index(fields=["host", "status"], name="duel_by_host"),
            models.Index(fields=["guest", "status"], name="duel_by_guest"),
            models.Index(fields=["-opened_at"], name="duel_by_opening"),
            models.Index(fields=["-opened_at"], condition=models.Q(annulled=True), name="annulled_duels"),
            models.Index(fields=["-opened_at"], condition=models.Q(rated=False), name="casual_duels"),
            *(
                models.Index(fields=[clock], condition=models.Q(**{f"{clock}__isnull": False}), name=f"by_{clock}")
                for clock in ("host_deadline", "guest_deadline", "void_at")
            ),
        ]
        constraints = [
            models.CheckConstraint(condition=~models.Q(host=models.F("guest")), name="two_different_players")
        ]

    def __str__(self) -> str:
        return self.id

    def __copy__(self) -> Self:
        """A faster `copy()`. Every move copies the duel, and the default goes through the slow pickle protocol."""
        twin, state = object.__new__(type(self)), ModelState()
        vars(state).update(vars(self._state), fields_cache=self._state.fields_cache.copy())
        vars(twin).update(vars(self), _state=state)
        return twin

    def get_absolute_url(self) -> str:
        return reverse("duel", args=[self.id])

    @property
    def terms(self) -> Terms:
        return Terms(self.max_strength, self.rated, self.clock, self.bonus_from, self.jokers, self.blind)

    @property
    def rules(self) -> Rules:
        return Rules(self.bonus_from, self.jokers)

    @property
    def seed_bytes(self) -> bytes:
        return bytes.fromhex(self.seed)

    @property
    def is_live(self) -> bool:
        return self.status in LIVE

    @property
    def seats(self) -> tuple["Seat", "Seat"]:
        return Seat(self, Side.HOST), Seat(self, Side.GUEST)

    @property
    def player_ids(self) -> list[int]:
        return [player_id for player_id in (self.host_id, self.guest_id) if player_id]

    def seat_of(self, player_id: int | None) -> "Seat | None":
        if player_id is None:
            return None
        if player_id == self.host_id:
            return Seat(self, Side.HOST)
        return Seat(self, Side.GUEST) if player_id == self.guest_id else None


class _Column(Generic[_T]):
    """An attribute of a `Seat` that stands for the duel's `host<suffix>` or `guest<suffix>` column."""

    def __init__(self, suffix: str) -> None:
        self._names = {side: side + suffix for side in Side}

    def __get__(self, seat: "Seat", owner: type) -> _T:
        value: _T = getattr(seat.duel, self._names[seat.side])
        return value

    def __set__(self, seat: "Seat", value: _T) -> None:
        setattr(seat.duel, self._names[seat.side], value)


class Seat:
    """A duel's row holds both seats. This reads and writes one side's columns."""

    player = _Column[User | None]("")
    player_id = _Column[int | None]("_id")
    notation = _Column[str]("_moves")
    # When the player loses the seat if they have not rolled, or when their card closes if they have.
    deadline = _Column[datetime | None]("_deadline")
    done_at = _Column[datetime | None]("_done_at")
    closing = _Column[str]("_closing")
    reminded = _Column[int | None]("_reminded")  # how many hours before this deadline the last reminder was due

    def __init__(self, duel: Duel, side: Side) -> None:
        self.duel = duel
        self.side = side

    @property
    def other(self) -> "Seat":
        return Seat(self.duel, Side.GUEST if self.side is Side.HOST else Side.HOST)

    @property
    def started(self) -> bool:
        return bool(self.notation)

    @property
    def missed_first_roll(self) -> bool:
        """Whether the player left or ran out of time before rolling. Only a reserved seat stays theirs after that."""
        return self.player_id in self.duel.barred

    @property
    def move_count(self) -> int:
        return self.notation.count(SEPARATOR) + 1 if self.notation else 0

    @property
    def last_move(self) -> str:
        return self.notation.rpartition(SEPARATOR)[2]

    @property
    def moves(self) -> tuple[Move, ...]:
        return tuple(parse_move(text) for text in self.notation.split(SEPARATOR) if text)

    @property
    def card(self) -> Card:
        duel = self.duel
        return card_of(duel.seed, duel.bonus_from, duel.jokers, self.notation)

    def clear(self) -> None:
        self.player, self.notation, self.deadline, self.done_at = None, "", None, None
        self.closing, self.reminded = "", None

    def add(self, move: Move) -> None:
        """Append a move if `Card.play` accepts it. Otherwise raise `IllegalMove` and leave the seat unchanged."""
        notation = f"{self.notation}{SEPARATOR}{move}" if self.notation else str(move)
        card_of(self.duel.seed, self.duel.bonus_from, self.duel.jokers, notation)
        self.notation = notation


@lru_cache(maxsize=16_384)
def card_of(seed: str, bonus_from: int, jokers: int, notation: str) -> Card:
    """The card after these moves. It builds on the card one move earlier, which in live play is still cached."""
    if not notation:
        return Card(Rules(bonus_from, jokers))
    earlier, _, last = notation.rpartition(SEPARATOR)
    return card_of(seed, bonus_from, jokers, earlier).play(parse_move(last), bytes.fromhex(seed))
