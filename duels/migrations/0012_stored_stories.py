import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("duels", "0011_first_roll"),
    ]

    operations = [
        migrations.CreateModel(
            name="StoredStory",
            fields=[
                (
                    "duel",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="duels.duel",
                    ),
                ),
                ("chances", models.JSONField()),
                ("gambles", models.JSONField()),
            ],
        ),
    ]
