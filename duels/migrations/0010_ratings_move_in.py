"""Takes over the ratings from `accounts`, and leaves the heartbeat to `config`. The tables stay as they are."""

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0013_push_tokens_and_mail_subscriptions"),
        ("config", "0001_initial"),
        ("duels", "0009_reports_accuse_no_bot"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Band",
                    fields=[
                        ("number", models.IntegerField(primary_key=True, serialize=False)),
                        ("players", models.IntegerField(default=0)),
                    ],
                    options={
                        "db_table": "accounts_band",
                    },
                ),
                migrations.CreateModel(
                    name="Rating",
                    fields=[
                        (
                            "player",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.CASCADE,
                                primary_key=True,
                                related_name="rating",
                                serialize=False,
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        ("mu", models.FloatField(default=1500.0)),
                        ("sigma", models.FloatField(default=250.0)),
                        ("duels", models.PositiveIntegerField(default=0)),
                        ("provisional", models.BooleanField(default=True)),
                        ("rated_since", models.DateTimeField(null=True)),
                        ("band", models.IntegerField(editable=False, null=True)),
                        ("counted_mu", models.FloatField(editable=False, null=True)),
                    ],
                    options={
                        "db_table": "accounts_rating",
                    },
                ),
                migrations.CreateModel(
                    name="RatingChange",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("duel_id", models.CharField(db_index=True, max_length=12)),
                        ("entry", models.PositiveSmallIntegerField(default=0)),
                        ("mu_before", models.FloatField()),
                        ("mu_after", models.FloatField()),
                        ("sigma_after", models.FloatField()),
                        ("toward_place", models.BooleanField(default=True)),
                        ("is_start", models.BooleanField(default=False)),
                        ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                    ],
                    options={
                        "db_table": "accounts_ratingchange",
                    },
                ),
                migrations.DeleteModel(
                    name="Heartbeat",
                ),
                migrations.AddIndex(
                    model_name="rating",
                    index=models.Index(
                        condition=models.Q(("provisional", False)), fields=["-mu", "player"], name="ranked"
                    ),
                ),
                migrations.AddIndex(
                    model_name="rating",
                    index=models.Index(
                        condition=models.Q(("duels__gt", 0), ("provisional", True)),
                        fields=["-mu", "player"],
                        name="newcomers",
                    ),
                ),
                migrations.AddIndex(
                    model_name="rating",
                    index=models.Index(fields=["mu"], name="by_strength"),
                ),
                migrations.AddIndex(
                    model_name="rating",
                    index=models.Index(
                        condition=models.Q(
                            models.Q(
                                ("provisional", False),
                                models.Q(
                                    ("counted_mu", None),
                                    ("counted_mu__lt", models.F("mu")),
                                    ("counted_mu__gt", models.F("mu")),
                                    _connector="OR",
                                ),
                            ),
                            models.Q(("band__isnull", False), ("provisional", True)),
                            _connector="OR",
                        ),
                        fields=["player"],
                        name="uncounted",
                    ),
                ),
                migrations.AddField(
                    model_name="ratingchange",
                    name="opponent",
                    field=models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                migrations.AddField(
                    model_name="ratingchange",
                    name="player",
                    field=models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rating_changes",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                migrations.AddConstraint(
                    model_name="ratingchange",
                    constraint=models.UniqueConstraint(fields=("player", "duel_id", "entry"), name="rated_once"),
                ),
            ]
        )
    ]
