import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0018_measures_on_groups"),
        ("duels", "0012_stored_stories"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Accuracy",
            fields=[
                (
                    "player",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("cards", models.PositiveSmallIntegerField()),
                ("lost", models.FloatField(null=True)),
            ],
            options={
                "verbose_name_plural": "accuracies",
            },
        ),
        migrations.CreateModel(
            name="MonthWins",
            fields=[
                (
                    "player",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("month", models.DateField()),
                ("wins", models.PositiveIntegerField()),
            ],
            options={
                "verbose_name_plural": "month wins",
            },
        ),
        migrations.AddIndex(
            model_name="result",
            index=models.Index(
                condition=models.Q(("counts", True)), fields=["player", "-total", "ended_at"], name="best_cards"
            ),
        ),
        migrations.AddIndex(
            model_name="accuracy",
            index=models.Index(fields=["lost", "player"], name="most_accurate"),
        ),
        migrations.AddIndex(
            model_name="monthwins",
            index=models.Index(fields=["month", "-wins", "player"], name="most_wins"),
        ),
    ]
