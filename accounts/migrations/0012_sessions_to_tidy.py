"""Lists every stored session, because earlier versions kept names and addresses in them.

The server takes those out when it starts. That means signing each session again, and only the server is sure to have
the site's secret key: a restore runs this migration before the backup's key is adopted.
"""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0011_remove_last_terms"), ("sessions", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="SessionToTidy",
            fields=[("session_key", models.CharField(max_length=40, primary_key=True, serialize=False))],
        ),
        migrations.RunSQL(
            "INSERT INTO accounts_sessiontotidy (session_key) SELECT session_key FROM django_session",
            migrations.RunSQL.noop,
        ),
    ]
