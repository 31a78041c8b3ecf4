import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import duels.models.duel


class Migration(migrations.Migration):
    dependencies = [
        ("duels", "0010_ratings_move_in"),
        ("lobby", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Challenge",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=duels.models.duel.new_duel_id,
                        editable=False,
                        max_length=12,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("is_link", models.BooleanField(default=False, verbose_name="by link")),
                ("stored_terms", models.JSONField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("pending", "waiting for an answer"),
                            ("accepted", "accepted"),
                            ("declined", "declined"),
                            ("withdrawn", "withdrawn"),
                            ("expired", "expired"),
                        ],
                        default="pending",
                        max_length=9,
                        verbose_name="status",
                    ),
                ),
                (
                    "sent_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now, verbose_name="sent"),
                ),
                ("request_key", models.CharField(blank=True, max_length=64)),
                (
                    "challenger",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="challenger",
                    ),
                ),
                (
                    "opponent",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="opponent",
                    ),
                ),
                (
                    "rematch_of",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="duels.duel"
                    ),
                ),
            ],
            options={
                "verbose_name": "challenge",
                "verbose_name_plural": "challenges",
            },
        ),
        migrations.AddIndex(
            model_name="challenge",
            index=models.Index(fields=["challenger", "state"], name="challenges_from"),
        ),
        migrations.AddIndex(
            model_name="challenge",
            index=models.Index(fields=["opponent", "state"], name="challenges_to"),
        ),
        migrations.AddIndex(
            model_name="challenge",
            index=models.Index(condition=models.Q(("state", "pending")), fields=["sent_at"], name="pending_challenges"),
        ),
    ]
