from typing import Any

from django.db import migrations

LONGEST_KEY = 40


def _fill(apps: Any, schema_editor: Any) -> None:
    # This is SQL because a large site has millions of endings, and building a model for each would take minutes.
    binary = schema_editor.connection.data_types["BinaryField"]
    for start in range(2, LONGEST_KEY + 1):
        schema_editor.connection.cursor().execute(
            f"""
            INSERT INTO accounts_nameending (player_id, ending)
            SELECT id, CAST(SUBSTR(name_key, {start}) AS {binary}) FROM accounts_user
            WHERE LENGTH(name_key) >= {start} AND deleted_at IS NULL AND NOT is_visitor
            """
        )
    # A restore runs all migrations in one transaction, and PostgreSQL alters no table that has checks pending.
    schema_editor.connection.check_constraints()


def _empty(apps: Any, schema_editor: Any) -> None:
    apps.get_model("accounts", "NameEnding").objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [("accounts", "0016_name_endings")]

    operations = [migrations.RunPython(_fill, _empty)]
