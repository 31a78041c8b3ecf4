from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("duels", "0005_reminders"),
    ]

    operations = [
        migrations.AddField(
            model_name="duel",
            name="blind",
            field=models.BooleanField(default=False),
        ),
    ]
