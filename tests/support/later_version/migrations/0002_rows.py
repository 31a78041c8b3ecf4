from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from uuid import UUID

from django.db import migrations, models


def add_rows(apps, schema_editor):
    samples = apps.get_model("later_version", "Sample").objects
    bare = samples.create(id=UUID(int=2), data=models.Value(None, models.JSONField()), blob=b"")
    samples.create(
        id=UUID(int=1),
        day=date(2024, 2, 29),
        time=time(23, 59, 59, 123456),
        moment=datetime(2024, 2, 29, 1, 2, 3, 123456, UTC),
        duration=timedelta(days=-3, microseconds=7),
        price=Decimal("12345678.0001"),
        blob=bytes(range(256)),
        data={"Ñandú": [1, 2.5, None, "2024-02-29"]},
        address="2001:db8::1",
        file="cards/ñ.png",
        figure=0.1 + 0.2,
        large=2**62,
        parent=bare,
    )


class Migration(migrations.Migration):
    dependencies = [("later_version", "0001_every_field")]
    operations = [migrations.RunPython(add_rows)]
