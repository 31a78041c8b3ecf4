from functools import cached_property
from typing import Any

from django.db import models

from accounts.models import User
from duels.coach.analysis.habits import Habit
from duels.models import Duel, Result
from duels.rules.card import Card, Round, Rules, Throw
from duels.rules.moves import Joker
from duels.rules.scoring import Box


class Study(models.Model):
    """The points that one card lost, by habit."""

    result = models.OneToOneField(Result, models.CASCADE, primary_key=True, related_name="study")
    player = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    ended_at = models.DateTimeField()
    lost = models.JSONField(null=True)  # null unless all 13 boxes were played
    gambled = models.FloatField(default=0)  # the points lost by good gambles, which are in no habit
    is_outdated = models.BooleanField(default=False)  # An earlier version sorted its mistakes. It is studied again.

    class Meta:
        indexes = [models.Index(fields=["player", "-ended_at"], name="latest_studies")]


class Puzzle(models.Model):
    """A training position: a card just before a mistake, made either by the player or by a bot."""

    player = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    result = models.ForeignKey(Result, models.CASCADE, null=True, related_name="+", db_index=False)  # null for a bot
    number = models.PositiveSmallIntegerField(default=0)  # which move of the card it was
    position = models.JSONField()
    move = models.CharField(max_length=40)  # the mistake
    lost = models.FloatField()
    habit = models.CharField(max_length=16, choices=Habit)  # empty if the move has turned out to be a good gamble
    made_at = models.DateTimeField()
    is_clear = models.BooleanField(default=True)  # If no move is clearly best, it is trained only on request.
    due_at = models.DateTimeField(null=True)  # when to show it next; null once it is learnt
    streak = models.PositiveSmallIntegerField(default=0)  # right answers in a row
    tries = models.PositiveIntegerField(default=0)
    answer = models.CharField(max_length=40, default="")  # the player's latest answer

    class Meta:
        indexes = [
            models.Index(fields=["player", "-made_at"], name="latest_puzzles"),
            models.Index(fields=["player", "due_at"], condition=models.Q(tries__gt=0), name="puzzles_to_repeat"),
        ]
        constraints = [models.UniqueConstraint(fields=["result", "number"], name="one_puzzle")]

    @cached_property
    def card(self) -> Card:
        boxes, throws = self.position["boxes"], self.position["throws"]
        return Card(
            Rules(self.position["bonus_from"], self.position["jokers"]),
            tuple(Round((), Box(box), points, joker and Joker(*joker)) for box, points, joker in boxes),
            tuple(Throw(tuple(dice), tuple(kept)) for dice, kept in throws),
        )


def position_of(card: Card) -> dict[str, Any]:
    """A card at one roll, as `Puzzle.position` stores it. It has no seed, and so reveals no other dice."""
    return {
        "bonus_from": card.rules.bonus_from,
        "jokers": card.rules.jokers,
        "boxes": [[each.box, each.points, each.joker and [each.joker.old, each.joker.new]] for each in card.rounds],
        "throws": [[throw.dice, throw.kept] for throw in card.throws],
    }


class StartingCard(models.Model):
    """Marks a card that may set its player's starting strength. A card without such a row never does."""

    player = models.ForeignKey(User, models.CASCADE, related_name="+")
    duel = models.ForeignKey(Duel, models.CASCADE, related_name="+", db_index=False)
    is_due = models.BooleanField(default=False)  # Its duel is over, and the job has yet to process it.
    is_entered = models.BooleanField(default=False)  # It has set a strength in the rating ledger.

    class Meta:
        db_table = "coach_trial"  # the name under which existing backups have it
        indexes = [models.Index(fields=["id"], condition=models.Q(is_due=True), name="due_trials")]
        constraints = [models.UniqueConstraint(fields=["duel", "player"], name="one_trial")]
