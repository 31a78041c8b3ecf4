"""The figures that the rankings by wins and by accuracy sort. Only `duels.ratings.rankings` writes them."""

from django.db import models

from accounts.models import User


class MonthWins(models.Model):
    """A player's rated wins in a month of UTC, counting only a few against each opponent. A later month replaces it."""

    player = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")
    month = models.DateField()  # its first day
    wins = models.PositiveIntegerField()

    class Meta:
        verbose_name_plural = "month wins"
        indexes = [models.Index(fields=["month", "-wins", "player"], name="most_wins")]


class Accuracy(models.Model):
    """The points that a player lost, on average, on their latest whole rated cards."""

    player = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")
    cards = models.PositiveSmallIntegerField()
    lost = models.FloatField(null=True)  # to one decimal, as it is shown; null while the cards are too few

    class Meta:
        verbose_name_plural = "accuracies"
        indexes = [models.Index(fields=["lost", "player"], name="most_accurate")]
