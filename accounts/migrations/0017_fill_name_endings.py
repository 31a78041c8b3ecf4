from itertools import islice
from typing import Any

from django.db import migrations


def _fill(apps: Any, schema_editor: Any) -> None:
    NameEnding, User = (apps.get_model("accounts", name) for name in ("NameEnding", "User"))
    names = list(User.objects.filter(deleted_at=None, is_visitor=False).values_list("pk", "name_key"))
    rows = (
        NameEnding(player_id=pk, ending=name[start:].encode()) for pk, name in names for start in range(1, len(name))
    )
    while batch := list(islice(rows, 5000)):
        NameEnding.objects.bulk_create(batch)
    # A restore runs all migrations in one transaction, and PostgreSQL alters no table that has checks pending.
    schema_editor.connection.check_constraints()


def _empty(apps: Any, schema_editor: Any) -> None:
    apps.get_model("accounts", "NameEnding").objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [("accounts", "0016_name_endings")]

    operations = [migrations.RunPython(_fill, _empty)]
