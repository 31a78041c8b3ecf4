"""Takes over three models from `accounts` and `duels`. Their tables stay as they are."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0013_push_tokens_and_mail_subscriptions"), ("duels", "0009_reports_accuse_no_bot")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Heartbeat",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("last_alive", models.DateTimeField()),
                    ],
                    options={
                        "db_table": "duels_pulse",
                    },
                ),
                migrations.CreateModel(
                    name="SiteAddress",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("host", models.TextField(blank=True)),
                        ("copied_at", models.DateTimeField(null=True)),
                    ],
                    options={
                        "db_table": "accounts_siteaddress",
                    },
                ),
                migrations.CreateModel(
                    name="SiteKey",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("key", models.TextField()),
                    ],
                    options={
                        "db_table": "accounts_sitekey",
                    },
                ),
            ]
        )
    ]
