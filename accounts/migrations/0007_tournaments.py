from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0006_following_and_push"),
    ]

    operations = [
        migrations.AddField(
            model_name="measure",
            name="tournament_id",
            field=models.PositiveBigIntegerField(null=True, verbose_name="tournament"),
        ),
        migrations.AddField(
            model_name="report",
            name="tournament_id",
            field=models.PositiveBigIntegerField(null=True, verbose_name="tournament"),
        ),
        migrations.AlterField(
            model_name="measure",
            name="kind",
            field=models.CharField(
                choices=[
                    ("warn", "Warn"),
                    ("suspend", "Suspend"),
                    ("ban", "Ban"),
                    ("rename", "Rename"),
                    ("close", "Close the table"),
                    ("annul", "Annul the duel"),
                    ("retitle", "Rename the tournament"),
                    ("cancel", "Cancel the tournament"),
                    ("dismiss", "Dismiss"),
                    ("undo", "Undo"),
                ],
                max_length=8,
                verbose_name="action",
            ),
        ),
        migrations.AlterField(
            model_name="measure",
            name="new_name",
            field=models.CharField(blank=True, max_length=60, verbose_name="new name"),
        ),
        migrations.AlterField(
            model_name="measure",
            name="old_name",
            field=models.CharField(blank=True, max_length=60, verbose_name="former name"),
        ),
    ]
