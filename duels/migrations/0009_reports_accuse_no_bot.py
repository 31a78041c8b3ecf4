"""A spectator's report of a duel against a bot named nobody, and so accused the bot too. It now names the player."""

from typing import Any

from django.db import migrations


def _name_the_player(apps: Any, schema_editor: Any) -> None:
    Report, Measure = (apps.get_model("accounts", name) for name in ("Report", "Measure"))
    against_bots = apps.get_model("duels", "Duel").objects.filter(guest__is_bot=True)
    for report in Report.objects.filter(player=None).iterator(100):
        host_id = against_bots.filter(pk=report.duel_id).values_list("host", flat=True).first()
        if host_id in (None, report.reporter_id):
            continue
        # A ban that came after the report should have settled it.
        ban = Measure.objects.filter(kind="ban", player=host_id, in_force=True, made_at__gte=report.made_at).first()
        handled_with = report.handled_with_id or (ban and ban.pk)
        Report.objects.filter(pk=report.pk).update(player=host_id, handled_with=handled_with)


class Migration(migrations.Migration):
    dependencies = [("duels", "0008_remove_limits_of_seats"), ("accounts", "0009_bands")]

    operations = [migrations.RunPython(_name_the_player, migrations.RunPython.noop)]
