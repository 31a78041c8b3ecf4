from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("duels", "0007_clock_indexes"),
    ]

    operations = [
        migrations.RemoveField(model_name="duel", name="guest_limit"),
        migrations.RemoveField(model_name="duel", name="host_limit"),
    ]
