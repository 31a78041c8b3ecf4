from django.db import migrations, models


class Migration(migrations.Migration):
    """PostgreSQL refuses this in the transaction that added the rows, until their references are checked."""

    dependencies = [("later_version", "0002_rows")]
    operations = [migrations.AddIndex("Sample", models.Index(fields=["day"], name="sample_by_day"))]
