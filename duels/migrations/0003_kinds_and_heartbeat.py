from typing import Any

from django.db import migrations, models


def _name_the_kinds(apps: Any, schema_editor: Any) -> None:
    apps.get_model("duels", "Duel").objects.filter(guest__is_bot=True).update(kind="bot")


class Migration(migrations.Migration):
    dependencies = [("duels", "0002_limits_of_seats")]

    operations = [
        migrations.AlterModelTable("pulse", "duels_pulse"),
        migrations.RenameModel("Pulse", "Heartbeat"),
        migrations.AddField("result", "review_put_off_until", models.DateTimeField(null=True)),
        migrations.AddField("duel", "kind", models.CharField(default="table", editable=False, max_length=16)),
        migrations.RunPython(_name_the_kinds, migrations.RunPython.noop),
    ]
