from functools import cached_property

from django.db import models

from accounts.models import User
from duels.coach.analysis import positions
from duels.coach.analysis.habits import Habit
from duels.models import Duel, Result
from duels.rules.card import Card


class Study(models.Model):
    """The points that one card lost, by habit."""

    result = models.OneToOneField(Result, models.CASCADE, primary_key=True, related_name="study")
    player = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    ended_at = models.DateTimeField()
    lost = models.JSONField(null=True)  # null unless all 13 boxes were played

    class Meta:
        indexes = [models.Index(fields=["player", "-ended_at"], name="latest_studies")]

    def __str__(self) -> str:
        return f"study of result {self.pk}"


class Puzzle(models.Model):
    """A position in which its player, or else a bot, went wrong."""

    player = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    result = models.ForeignKey(Result, models.CASCADE, null=True, related_name="+", db_index=False)  # null for a bot's
    number = models.PositiveSmallIntegerField(default=0)  # of the move on its card
    position = models.JSONField()
    move = models.CharField(max_length=40)  # the mistake
    lost = models.FloatField()
    habit = models.CharField(max_length=16, choices=Habit)
    made_at = models.DateTimeField()
    is_clear = models.BooleanField(default=True)  # Without one clearly best move it is only an example.
    due_at = models.DateTimeField(null=True)  # null once it is learnt
    streak = models.PositiveSmallIntegerField(default=0)  # of right answers
    tries = models.PositiveIntegerField(default=0)
    answer = models.CharField(max_length=40, default="")  # the latest

    class Meta:
        indexes = [
            models.Index(fields=["player", "-made_at"], name="latest_puzzles"),
            models.Index(fields=["player", "due_at"], condition=models.Q(tries__gt=0), name="puzzles_to_repeat"),
        ]
        constraints = [models.UniqueConstraint(fields=["result", "number"], name="one_puzzle")]

    def __str__(self) -> str:
        return f"puzzle {self.pk}"

    @cached_property
    def card(self) -> Card:
        return positions.from_json(self.position)


class StartingCard(models.Model):
    """A card that may set a starting strength. One without this row, such as any from before that rule, never does."""

    player = models.ForeignKey(User, models.CASCADE, related_name="+")
    duel = models.ForeignKey(Duel, models.CASCADE, related_name="+", db_index=False)
    is_due = models.BooleanField(default=False)  # from the end of its duel, until it has been looked at
    is_entered = models.BooleanField(default=False)  # in the ledger

    class Meta:
        db_table = "coach_trial"  # the name that released backups have
        indexes = [models.Index(fields=["id"], condition=models.Q(is_due=True), name="due_trials")]
        constraints = [models.UniqueConstraint(fields=["duel", "player"], name="one_trial")]

    def __str__(self) -> str:
        return f"starting card in {self.duel_id}"
