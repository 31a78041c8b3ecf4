from typing import Any

from django.db import migrations


def _fill(apps: Any, schema_editor: Any) -> None:
    Mail, Measure, Notice = (apps.get_model("accounts", name) for name in ("Mail", "Measure", "Notice"))
    due = Notice.objects.filter(mail_due=True).values_list("pk", "player")
    Mail.objects.bulk_create((Mail(notice_id=pk, player_id=player_id) for pk, player_id in due), 500)
    # Of the renames in force, each led to the name that the next took away, and the last to today's.
    names: dict[int, str] = {}
    for rename in Measure.objects.filter(kind="rename", in_force=True).select_related("player").order_by("-pk"):
        Measure.objects.filter(pk=rename.pk).update(new_name=names.get(rename.player_id, rename.player.username))
        names[rename.player_id] = rename.old_name
    # PostgreSQL alters no table that has checks pending.
    schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_outbox_and_cases")]

    operations = [
        migrations.RunPython(_fill, migrations.RunPython.noop),
        migrations.RemoveIndex(model_name="notice", name="mail_due"),
        migrations.RemoveField(model_name="notice", name="mail_due"),
    ]
