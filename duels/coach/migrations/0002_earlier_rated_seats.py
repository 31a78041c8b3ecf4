from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce


def _note_earlier_seats(apps: Any, schema_editor: Any) -> None:
    """Only that it was before any card to come matters, so either side's first table will do."""
    rated = apps.get_model("duels", "Duel").objects.filter(rated=True).order_by("opened_at").values("opened_at")
    first = [Subquery(rated.filter(**{side: OuterRef("pk")})[:1]) for side in ("host", "guest")]
    apps.get_model("accounts", "Rating").objects.update(rated_since=Coalesce(*first))


class Migration(migrations.Migration):
    dependencies = [("accounts", "0008_starting_strength"), ("coach", "0001_initial")]

    operations = [migrations.RunPython(_note_earlier_seats, migrations.RunPython.noop)]
