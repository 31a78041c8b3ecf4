from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0017_fill_name_endings"),
    ]

    operations = [
        migrations.AddField(
            model_name="measure",
            name="group_id",
            field=models.PositiveBigIntegerField(null=True, verbose_name="group"),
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
                    ("relabel", "Rename the group"),
                    ("disband", "Close the group"),
                    ("dismiss", "Dismiss"),
                    ("undo", "Undo"),
                ],
                max_length=8,
                verbose_name="action",
            ),
        ),
    ]
