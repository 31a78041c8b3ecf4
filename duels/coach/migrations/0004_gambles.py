"""The studies so far know no good gambles and fewer habits. They are marked, so that the job does them again."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("coach", "0003_starting_cards"),
    ]

    operations = [
        migrations.AddField(
            model_name="study",
            name="gambled",
            field=models.FloatField(default=0),
        ),
        migrations.AddField(
            model_name="study",
            name="is_outdated",
            field=models.BooleanField(default=True),
        ),
        migrations.AlterField(model_name="study", name="is_outdated", field=models.BooleanField(default=False)),
        migrations.AlterField(
            model_name="puzzle",
            name="habit",
            field=models.CharField(
                choices=[
                    ("early_jokers", "Spending jokers early"),
                    ("hoarding", "Holding on to jokers"),
                    ("bonus", "Neglecting the bonus"),
                    ("straights", "Chasing straights"),
                    ("chance", "Using Chance too soon"),
                    ("strikes", "Striking the wrong box"),
                    ("stopping", "Stopping with rolls left"),
                    ("rolling_on", "Rolling past a good score"),
                    ("missed_straights", "Passing up straights"),
                    ("too_many", "Keeping too many dice"),
                    ("too_few", "Letting good dice go"),
                    ("wrong_face", "Collecting the wrong number"),
                    ("wrong_box", "Scoring in the wrong box"),
                    ("other", "Other keeps and boxes"),
                ],
                max_length=16,
            ),
        ),
    ]
