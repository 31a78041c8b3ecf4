"""Takes over reports and suspicions from `accounts`. Their tables stay as they are."""

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0013_push_tokens_and_mail_subscriptions"), ("duels", "0009_reports_accuse_no_bot")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Report",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("duel_id", models.CharField(blank=True, db_index=True, max_length=12, verbose_name="duel")),
                        ("tournament_id", models.PositiveBigIntegerField(null=True, verbose_name="tournament")),
                        (
                            "reason",
                            models.CharField(
                                choices=[
                                    ("cheating", "Cheating"),
                                    ("fixing", "Losing on purpose, or fixed results"),
                                    ("name", "Offensive name"),
                                    ("pestering", "Pestering or stalling"),
                                    ("other", "Something else"),
                                ],
                                max_length=12,
                                verbose_name="reason",
                            ),
                        ),
                        ("details", models.TextField(blank=True, max_length=1000, verbose_name="details")),
                        ("made_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="date")),
                        (
                            "handled_with",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="accounts.measure",
                                verbose_name="handled with",
                            ),
                        ),
                        (
                            "player",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                                verbose_name="player",
                            ),
                        ),
                        (
                            "reporter",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="reports",
                                to=settings.AUTH_USER_MODEL,
                                verbose_name="reporter",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "report",
                        "verbose_name_plural": "reports",
                        "db_table": "accounts_report",
                    },
                ),
                migrations.CreateModel(
                    name="Suspicion",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        (
                            "kind",
                            models.CharField(
                                choices=[
                                    ("perfect", "Near-perfect play"),
                                    ("foresight", "As if the dice were known"),
                                    ("feeding", "Wins fed within a pair"),
                                    ("gifts", "Wins fed by several accounts"),
                                ],
                                max_length=12,
                                verbose_name="reason",
                            ),
                        ),
                        ("figure", models.FloatField()),
                        ("duels", models.PositiveSmallIntegerField()),
                        ("noted_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="date")),
                        ("dismissed_at", models.DateTimeField(null=True, verbose_name="dealt with")),
                        (
                            "handled_with",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="accounts.measure",
                                verbose_name="handled with",
                            ),
                        ),
                        (
                            "partner",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                                verbose_name="partner",
                            ),
                        ),
                        (
                            "player",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                                verbose_name="player",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "account worth a look",
                        "verbose_name_plural": "accounts worth a look",
                        "db_table": "accounts_suspicion",
                        "constraints": [
                            models.UniqueConstraint(fields=("player", "kind", "partner"), name="pair_noted_once"),
                            models.UniqueConstraint(
                                condition=models.Q(("partner", None)), fields=("player", "kind"), name="noted_once"
                            ),
                        ],
                    },
                ),
            ]
        )
    ]
