from typing import Any

from django.db import migrations, models


def _fill(apps: Any, schema_editor: Any) -> None:
    Duel = apps.get_model("duels", "Duel")
    for pk, limit, terms in Duel.objects.filter(status="playing").values_list(
        "pk", "max_strength", "guest__last_terms"
    ):
        Duel.objects.filter(pk=pk).update(host_limit=limit, guest_limit=(terms or {}).get("max_strength"))


class Migration(migrations.Migration):
    dependencies = [
        ("duels", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="duel",
            name="closed_to",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="duel",
            name="guest_limit",
            field=models.IntegerField(null=True),
        ),
        migrations.AddField(
            model_name="duel",
            name="host_limit",
            field=models.IntegerField(null=True),
        ),
        migrations.RunPython(_fill, migrations.RunPython.noop),
    ]
