from typing import Any

from django.db import migrations, models


def _note_that_it_is_unknown(apps: Any, schema_editor: Any) -> None:
    """A copy with no public URL could push to these browsers, so it must not take itself for the original."""
    if apps.get_model("accounts", "Device").objects.exists():
        apps.get_model("accounts", "SiteAddress").objects.create(pk=1, host="")


class Migration(migrations.Migration):
    dependencies = [("accounts", "0009_bands")]

    operations = [
        migrations.CreateModel(
            name="SiteAddress",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("host", models.TextField(blank=True)),
                ("copied_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.RunPython(_note_that_it_is_unknown, migrations.RunPython.noop),
    ]
