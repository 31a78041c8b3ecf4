import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import accounts.models.players
import accounts.names


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="User",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        max_length=20, unique=True, validators=[accounts.names.validate_name], verbose_name="name"
                    ),
                ),
                ("name_key", models.CharField(editable=False, max_length=40, unique=True)),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="e-mail address")),
                ("is_active", models.BooleanField(default=True, verbose_name="access")),
                ("is_bot", models.BooleanField(default=False, editable=False)),
                ("is_staff", models.BooleanField(default=False, verbose_name="moderator")),
                ("date_joined", models.DateTimeField(default=django.utils.timezone.now, verbose_name="joined")),
                (
                    "language",
                    models.CharField(
                        blank=True,
                        max_length=8,
                        verbose_name="language",
                    ),
                ),
                ("time_zone", models.CharField(blank=True, max_length=64, verbose_name="time zone")),
                ("wants_mail", models.BooleanField(default=False)),
                ("browser_language", models.CharField(blank=True, editable=False, max_length=8)),
                ("deleted_at", models.DateTimeField(editable=False, null=True)),
                ("last_terms", models.JSONField(default=dict, editable=False)),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            options={
                "verbose_name": "player",
                "verbose_name_plural": "players",
            },
            managers=[
                ("objects", accounts.models.players.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="SiteKey",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Measure",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("warn", "Warn"),
                            ("suspend", "Suspend"),
                            ("ban", "Ban"),
                            ("rename", "Rename"),
                            ("close", "Close the table"),
                            ("annul", "Annul the duel"),
                            ("dismiss", "Dismiss"),
                            ("undo", "Undo"),
                        ],
                        max_length=8,
                        verbose_name="action",
                    ),
                ),
                ("duel_id", models.CharField(blank=True, db_index=True, max_length=12, verbose_name="duel")),
                ("reason", models.CharField(max_length=300, verbose_name="reason")),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="date")),
                ("until", models.DateTimeField(null=True, verbose_name="until")),
                ("old_name", models.CharField(blank=True, max_length=20, verbose_name="former name")),
                ("old_name_key", models.CharField(blank=True, db_index=True, max_length=40)),
                ("in_force", models.BooleanField(default=False, verbose_name="validity")),
                (
                    "moderator",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="moderator",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="measures",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="player",
                    ),
                ),
                (
                    "undoes",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.measure",
                        verbose_name="undoes",
                    ),
                ),
            ],
            options={
                "verbose_name": "audit entry",
                "verbose_name_plural": "audit entries",
            },
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=20)),
                ("duel_id", models.CharField(blank=True, max_length=12)),
                ("details", models.JSONField(default=dict)),
                ("created_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("read", models.BooleanField(default=False)),
                ("mail_due", models.BooleanField(default=False)),
                (
                    "actor",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notices",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RatingChange",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("duel_id", models.CharField(db_index=True, max_length=12)),
                ("entry", models.PositiveSmallIntegerField(default=0)),
                ("mu_before", models.FloatField()),
                ("mu_after", models.FloatField()),
                ("sigma_after", models.FloatField()),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "opponent",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rating_changes",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("duel_id", models.CharField(blank=True, db_index=True, max_length=12, verbose_name="duel")),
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
            },
        ),
        migrations.CreateModel(
            name="Suspicion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("perfect", "Near-perfect play"),
                            ("foresight", "As if the dice were known"),
                            ("feeding", "Wins fed within a pair"),
                        ],
                        max_length=12,
                        verbose_name="reason",
                    ),
                ),
                ("figure", models.FloatField()),
                ("duels", models.PositiveSmallIntegerField()),
                ("noted_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="date")),
                ("dismissed_at", models.DateTimeField(null=True, verbose_name="dismissed")),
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
            ],
            options={
                "indexes": [models.Index(fields=["provisional", "-mu"], name="leaderboard")],
            },
        ),
        migrations.CreateModel(
            name="Block",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "blocked",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "blocker",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="blocks", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("blocker", "blocked"), name="blocked_once")],
            },
        ),
        migrations.AddIndex(
            model_name="measure",
            index=models.Index(condition=models.Q(("in_force", True)), fields=["until"], name="running_out"),
        ),
        migrations.AddIndex(
            model_name="notice",
            index=models.Index(fields=["player", "read"], name="inbox"),
        ),
        migrations.AddIndex(
            model_name="notice",
            index=models.Index(condition=models.Q(("mail_due", True)), fields=["id"], name="mail_due"),
        ),
        migrations.AddIndex(
            model_name="notice",
            index=models.Index(condition=models.Q(("kind", "invited")), fields=["duel_id"], name="open_invitations"),
        ),
        migrations.AddConstraint(
            model_name="ratingchange",
            constraint=models.UniqueConstraint(fields=("player", "duel_id", "entry"), name="rated_once"),
        ),
        migrations.AddConstraint(
            model_name="suspicion",
            constraint=models.UniqueConstraint(fields=("player", "kind", "partner"), name="pair_noted_once"),
        ),
        migrations.AddConstraint(
            model_name="suspicion",
            constraint=models.UniqueConstraint(
                condition=models.Q(("partner", None)), fields=("player", "kind"), name="noted_once"
            ),
        ),
    ]
