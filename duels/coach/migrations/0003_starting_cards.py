"""Renames a model. Its table keeps its name."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("coach", "0002_earlier_rated_seats")]

    operations = [
        migrations.AlterModelTable("trial", "coach_trial"),
        migrations.RenameModel("Trial", "StartingCard"),
    ]
