from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("duels", "0010_ratings_move_in"),
    ]

    operations = [
        migrations.AddField(
            model_name="duel",
            name="first_roll_at",
            field=models.DateTimeField(null=True),
        ),
    ]
