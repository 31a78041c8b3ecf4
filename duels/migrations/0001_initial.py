import datetime

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import duels.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Pulse",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("last_alive", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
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
                ("wins", models.PositiveIntegerField(default=0)),
                ("draws", models.PositiveIntegerField(default=0)),
                ("losses", models.PositiveIntegerField(default=0)),
                ("points", models.PositiveBigIntegerField(default=0)),
                ("best", models.PositiveSmallIntegerField(default=0)),
                ("bonuses", models.PositiveIntegerField(default=0)),
                ("yatzys", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Duel",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=duels.models.new_duel_id,
                        editable=False,
                        max_length=12,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("version", models.PositiveIntegerField(default=0)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "waiting for an opponent"),
                            ("playing", "in play"),
                            ("finished", "finished"),
                            ("void", "void"),
                            ("gone", "withdrawn"),
                        ],
                        default="waiting",
                        max_length=8,
                        verbose_name="status",
                    ),
                ),
                ("seed", models.CharField(default=duels.models.new_seed_hex, editable=False, max_length=64)),
                ("request_key", models.CharField(editable=False, max_length=96, null=True, unique=True)),
                ("max_strength", models.IntegerField(blank=True, null=True)),
                ("rated", models.BooleanField(default=True, verbose_name="rated")),
                (
                    "clock",
                    models.PositiveIntegerField(
                        choices=[(300, "5 minutes"), (900, "15 minutes"), (259200, "3 days")],
                        default=900,
                        verbose_name="clock",
                    ),
                ),
                ("bonus_from", models.PositiveSmallIntegerField(default=64)),
                ("jokers", models.PositiveSmallIntegerField(default=3)),
                ("host_moves", models.TextField(default="")),
                ("host_deadline", models.DateTimeField(null=True)),
                ("host_done_at", models.DateTimeField(null=True)),
                ("guest_moves", models.TextField(default="")),
                ("guest_deadline", models.DateTimeField(null=True)),
                ("guest_done_at", models.DateTimeField(null=True)),
                ("barred", models.JSONField(default=list)),
                ("invited", models.BooleanField(default=False)),
                ("void_at", models.DateTimeField(null=True)),
                ("wait_left", models.DurationField(default=datetime.timedelta(days=7))),
                ("opened_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="opened")),
                ("paired_at", models.DateTimeField(null=True)),
                ("ended_at", models.DateTimeField(null=True, verbose_name="ended")),
                ("annulled", models.BooleanField(default=False, verbose_name="annulled")),
                ("called_off", models.BooleanField(default=False)),
                (
                    "guest",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="guest",
                    ),
                ),
                (
                    "host",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="host",
                    ),
                ),
            ],
            options={
                "verbose_name": "duel",
                "verbose_name_plural": "duels",
            },
        ),
        migrations.CreateModel(
            name="Result",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("ended_at", models.DateTimeField()),
                (
                    "outcome",
                    models.CharField(
                        choices=[("win", "Won"), ("draw", "Drawn"), ("loss", "Lost"), ("void", "Void")], max_length=4
                    ),
                ),
                ("counts", models.BooleanField()),
                ("total", models.PositiveSmallIntegerField()),
                ("opponent_total", models.PositiveSmallIntegerField(null=True)),
                ("bonus", models.BooleanField()),
                ("yatzy", models.BooleanField()),
                ("strength_before", models.IntegerField(null=True)),
                ("strength_after", models.IntegerField(null=True)),
                ("lost", models.FloatField(null=True)),
                ("luck", models.FloatField(null=True)),
                ("gamble_luck", models.FloatField(default=0)),
                ("gamble_squares", models.FloatField(default=0)),
                (
                    "duel",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="results",
                        to="duels.duel",
                    ),
                ),
                (
                    "opponent",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="results",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="duel",
            index=models.Index(fields=["status", "-opened_at"], name="duel_by_status"),
        ),
        migrations.AddIndex(
            model_name="duel",
            index=models.Index(fields=["host", "status"], name="duel_by_host"),
        ),
        migrations.AddIndex(
            model_name="duel",
            index=models.Index(fields=["guest", "status"], name="duel_by_guest"),
        ),
        migrations.AddIndex(
            model_name="duel",
            index=models.Index(fields=["-opened_at"], name="duel_by_opening"),
        ),
        migrations.AddIndex(
            model_name="duel",
            index=models.Index(condition=models.Q(("annulled", True)), fields=["-opened_at"], name="annulled_duels"),
        ),
        migrations.AddIndex(
            model_name="duel",
            index=models.Index(condition=models.Q(("rated", False)), fields=["-opened_at"], name="casual_duels"),
        ),
        migrations.AddConstraint(
            model_name="duel",
            constraint=models.CheckConstraint(
                condition=models.Q(("host", models.F("guest")), _negated=True), name="two_different_players"
            ),
        ),
        migrations.AddIndex(
            model_name="result",
            index=models.Index(fields=["player", "-ended_at"], name="history"),
        ),
        migrations.AddIndex(
            model_name="result",
            index=models.Index(fields=["player", "opponent", "-ended_at"], name="head_to_head"),
        ),
        migrations.AddIndex(
            model_name="result",
            index=models.Index(condition=models.Q(("lost", None)), fields=["id"], name="unreviewed"),
        ),
        migrations.AddConstraint(
            model_name="result",
            constraint=models.UniqueConstraint(fields=("duel", "player"), name="one_result"),
        ),
    ]
