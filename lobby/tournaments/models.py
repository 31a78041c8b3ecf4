from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.models.measures import LONGEST_TITLE
from duels.models import Duel
from duels.models.terms import Terms

MOST_ROUNDS = 11
MOST_PLAYERS = 128


class Phase(models.TextChoices):
    OPEN = "open", _("not begun")
    RUNNING = "running", _("in play")
    FINISHED = "finished", _("over")


UNFINISHED = (Phase.OPEN, Phase.RUNNING)


class Tournament(models.Model):
    name = models.CharField(_("name"), max_length=LONGEST_TITLE)
    organiser = models.ForeignKey(User, models.PROTECT, related_name="+", verbose_name=_("organiser"))
    rounds = models.PositiveSmallIntegerField(_("rounds"))  # reduced for too few players, or by ending early
    chosen_terms = models.JSONField(default=dict)
    starts_at = models.DateTimeField(null=True)
    is_for_members = models.BooleanField(default=False)  # Only its `invitees` can join. Their group keeps that list.

    status = models.CharField(_("status"), max_length=8, choices=Phase, default=Phase.OPEN)
    cancelled = models.BooleanField(_("cancelled"), default=False)  # by a moderator, or ended before round 1
    round = models.PositiveSmallIntegerField(default=0)  # the number of the latest round that was paired
    # When to pair the next round or, if `is_short`, to stop waiting for players. None while a round is in play.
    due_at = models.DateTimeField(null=True)
    is_short = models.BooleanField(default=False)  # A round is due, but has fewer than two players.
    is_held = models.BooleanField(default=False)  # The next round waits for the organiser.
    ended_early = models.BooleanField(default=False)  # by the organiser, with rounds still to pair
    called_off_by_ban = models.BooleanField(default=False)  # Undoing the organiser's ban reopens the tournament.
    has_forced_forfeit = models.BooleanField(default=False)  # The organiser has made a removed player forfeit.
    # A player or the organiser was shut out or let back in, and the job has yet to apply the consequences.
    is_stale = models.BooleanField(default=False)
    draw = models.JSONField(default=list)  # the players' ids in drawn order, if it began as a round robin
    opened_at = models.DateTimeField(_("opened"), default=timezone.now)
    ended_at = models.DateTimeField(_("ended"), null=True)

    class Meta:
        verbose_name = _("tournament")
        verbose_name_plural = _("tournaments")
        indexes = [
            models.Index(fields=["status", "-id"], name="tournament_by_status"),
            models.Index(fields=["id"], condition=models.Q(is_stale=True), name="stale_tournaments"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("tournament", args=[self.pk])

    @property
    def terms(self) -> Terms:
        return Terms.of(self.chosen_terms)

    @property
    def is_over(self) -> bool:
        return self.status == Phase.FINISHED

    @property
    def has_final_places(self) -> bool:
        return self.is_over and not self.cancelled

    @property
    def lacks_its_organiser(self) -> bool:
        """Whether the tournament cannot begin because its organiser is suspended, banned or deleted."""
        return self.status == Phase.OPEN and not self.organiser.is_active

    @property
    def has_a_round_in_play(self) -> bool:
        return self.status == Phase.RUNNING and self.due_at is None

    @property
    def has_rounds_to_pair(self) -> bool:
        return not self.is_over and self.round < self.rounds

    @property
    def takes_players(self) -> bool:
        return not self.is_over and 2 * self.round < self.rounds

    def update(self, **values: object) -> None:
        """Saves only these fields, because an outage, a sanction or a deletion may change others at the same time."""
        vars(self).update(values)
        self.save(update_fields=list(values))


TAKES_PART = models.Q(player__is_active=True, is_removed=False)  # `Entrant.takes_part` as a filter


class Entrant(models.Model):
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entrants", db_index=False)
    player = models.ForeignKey(User, models.PROTECT, related_name="+")
    is_paused = models.BooleanField(default=False)
    is_removed = models.BooleanField(default=False)
    gave_up_place = models.BooleanField(default=False)  # by a ruling that could favour them: see `services.conflicts`
    joined_at = models.DateTimeField(default=timezone.now)
    place = models.PositiveSmallIntegerField(null=True)  # the final place, stored for the player's profile

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tournament", "player"], name="entered_once")]

    @property
    def takes_part(self) -> bool:
        return self.player.is_active and not self.is_removed


class Invitee(models.Model):
    """A player who may join a tournament that is only for members."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="invitees", db_index=False)
    player = models.ForeignKey(User, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tournament", "player"], name="invited_to_join_once")]


class Pairing(models.Model):
    """Two players and their duel, or one player and a bye."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="pairings", db_index=False)
    round = models.PositiveSmallIntegerField()
    board = models.PositiveSmallIntegerField()
    host = models.ForeignKey(User, models.PROTECT, related_name="+")
    guest = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    duel = models.OneToOneField(Duel, models.PROTECT, null=True, related_name="+")
    is_noted = models.BooleanField(default=False)  # The job has recorded the result. An annulment resets this.
    forfeits = models.JSONField(default=list)  # players' ids

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tournament", "round", "board"], name="paired_once")]
        indexes = [models.Index(fields=["tournament"], condition=models.Q(is_noted=False), name="pairings_to_note")]

    @property
    def player_ids(self) -> list[int]:
        return [pk for pk in (self.host_id, self.guest_id) if pk]
