from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0010_site_address"),
        ("duels", "0002_limits_of_seats"),  # That migration reads the column, so it must run first.
    ]

    operations = [
        migrations.RemoveField(model_name="user", name="last_terms"),
    ]
