from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0007_tournaments"),
    ]

    operations = [
        migrations.AddField(
            model_name="rating",
            name="rated_since",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="ratingchange",
            name="is_start",
            field=models.BooleanField(default=False),
        ),
    ]
