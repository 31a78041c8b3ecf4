"""The figures that the rankings by wins and by accuracy sort. Only `duels.ratings.rankings` writes them."""

from django.db import models

from accounts.models import User


class MonthWins(models.Model):
    """A player's rated wins in one month of UTC, counting only a few against each opponent."""

    player = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    month = models.DateField()  # its first day
    wins = models.PositiveIntegerField()

    class Meta:
        verbose_name_plural = "month wins"
        constraints = [models.UniqueConstraint(fields=["player", "month"], name="one_count_of_wins")]
        indexes = [models.Index(fields=["month", "-wins", "player"], name="most_wins")]


class Accuracy(models.Model):
    """The points that a player lost, on average, on their latest whole rated cards."""

    player = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")
    cards = models.PositiveSmallIntegerField()
    lost = models.FloatField(null=True)  # to one decimal, as it is shown; null while the cards are too few

    class Meta:
        verbose_name_plural = "accuracies"
        indexes = [models.Index(fields=["lost", "player"], name="most_accurate")]
