"""Deletes the notices that warned of a card that set no starting strength, since nothing can show them any more."""

from typing import Any

from django.db import migrations


def delete_warnings(apps: Any, schema_editor: Any) -> None:
    apps.get_model("accounts", "Notice").objects.filter(kind="card_not_counted").delete()


class Migration(migrations.Migration):
    dependencies = [("coach", "0004_gambles"), ("accounts", "0018_measures_on_groups")]

    operations = [migrations.RunPython(delete_warnings, migrations.RunPython.noop)]
