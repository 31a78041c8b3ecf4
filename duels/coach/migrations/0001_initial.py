import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("duels", "0006_blind_tables"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Puzzle",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveSmallIntegerField(default=0)),
                ("position", models.JSONField()),
                ("move", models.CharField(max_length=40)),
                ("lost", models.FloatField()),
                (
                    "habit",
                    models.CharField(
                        choices=[
                            ("early_jokers", "Spending jokers early"),
                            ("hoarding", "Holding on to jokers"),
                            ("bonus", "Neglecting the bonus"),
                            ("straights", "Chasing straights"),
                            ("chance", "Using Chance too soon"),
                            ("strikes", "Striking the wrong box"),
                            ("stopping", "Stopping with rolls left"),
                            ("other", "Other keeps and boxes"),
                        ],
                        max_length=16,
                    ),
                ),
                ("made_at", models.DateTimeField()),
                ("is_clear", models.BooleanField(default=True)),
                ("due_at", models.DateTimeField(null=True)),
                ("streak", models.PositiveSmallIntegerField(default=0)),
                ("tries", models.PositiveIntegerField(default=0)),
                ("answer", models.CharField(default="", max_length=40)),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "result",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="duels.result",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["player", "-made_at"], name="latest_puzzles"),
                    models.Index(
                        condition=models.Q(("tries__gt", 0)), fields=["player", "due_at"], name="puzzles_to_repeat"
                    ),
                ],
                "constraints": [models.UniqueConstraint(fields=("result", "number"), name="one_puzzle")],
            },
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                (
                    "result",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="study",
                        serialize=False,
                        to="duels.result",
                    ),
                ),
                ("ended_at", models.DateTimeField()),
                ("lost", models.JSONField(null=True)),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["player", "-ended_at"], name="latest_studies")],
            },
        ),
        migrations.CreateModel(
            name="Trial",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("is_due", models.BooleanField(default=False)),
                ("is_entered", models.BooleanField(default=False)),
                (
                    "duel",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="duels.duel"
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(condition=models.Q(("is_due", True)), fields=["id"], name="due_trials")],
                "constraints": [models.UniqueConstraint(fields=("duel", "player"), name="one_trial")],
            },
        ),
    ]
