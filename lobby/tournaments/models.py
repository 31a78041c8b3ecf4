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
    rounds = models.PositiveSmallIntegerField(_("rounds"))  # cut at the start, and by ending early
    chosen_terms = models.JSONField(default=dict)
    starts_at = models.DateTimeField(null=True)

    status = models.CharField(_("status"), max_length=8, choices=Phase, default=Phase.OPEN)
    cancelled = models.BooleanField(_("cancelled"), default=False)  # by a moderator, or before its first round
    round = models.PositiveSmallIntegerField(default=0)  # the last that was paired
    # When the next round is to be paired, and None while one is in play. If it `is_short`, when it gives up.
    due_at = models.DateTimeField(null=True)
    is_short = models.BooleanField(default=False)  # a round was due, with fewer than two players for it
    is_held = models.BooleanField(default=False)
    ended_early = models.BooleanField(default=False)  # by the organiser, with rounds still to pair
    called_off_by_ban = models.BooleanField(default=False)  # its organiser's ban, so undoing that brings it back
    has_forced_forfeit = models.BooleanField(default=False)  # the organiser has made a removed player forfeit
    # Somebody in it was shut out or let in again, and the job has yet to look at what follows.
    is_stale = models.BooleanField(default=False)
    draw = models.JSONField(default=list)  # players' ids, if it began as an all-play-all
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
        """It has not begun, and cannot while its organiser is shut out."""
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


HOLDS_A_PLACE = models.Q(player__is_active=True, is_removed=False)  # `Entrant.holds_a_place`, for a query


class Entrant(models.Model):
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entrants", db_index=False)
    player = models.ForeignKey(User, models.PROTECT, related_name="+")
    is_paused = models.BooleanField(default=False)
    is_removed = models.BooleanField(default=False)
    gave_up_place = models.BooleanField(
        default=False
    )  # by a ruling in mid-play: see `lobby.tournaments.services.conflicts`
    joined_at = models.DateTimeField(default=timezone.now)
    place = models.PositiveSmallIntegerField(null=True)  # at the end, so that a profile need not count any standings

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tournament", "player"], name="entered_once")]

    def __str__(self) -> str:
        return f"{self.player_id} in {self.tournament_id}"

    @property
    def is_active(self) -> bool:
        return self.holds_a_place and not self.is_paused

    @property
    def holds_a_place(self) -> bool:
        return self.player.is_active and not self.is_removed


class Pairing(models.Model):
    """Two players and their duel, or one player and a bye."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="pairings", db_index=False)
    round = models.PositiveSmallIntegerField()
    board = models.PositiveSmallIntegerField()
    host = models.ForeignKey(User, models.PROTECT, related_name="+")
    guest = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    duel = models.OneToOneField(Duel, models.PROTECT, null=True, related_name="+")
    is_noted = models.BooleanField(default=False)  # the job has seen how the duel ended. An annulment takes it back
    forfeits = models.JSONField(default=list)  # players' ids

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tournament", "round", "board"], name="paired_once")]
        indexes = [models.Index(fields=["tournament"], condition=models.Q(is_noted=False), name="pairings_to_note")]

    def __str__(self) -> str:
        return f"{self.tournament_id}: round {self.round}, board {self.board}"
