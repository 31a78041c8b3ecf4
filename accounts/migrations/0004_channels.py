from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0003_fill_outbox_and_new_names")]

    operations = [
        migrations.RenameModel("Mail", "Delivery"),
        migrations.AddField("delivery", "channel", models.CharField(default="mail", max_length=16)),
        migrations.RemoveIndex("notice", "open_invitations"),
        migrations.AlterField("notice", "duel_id", models.CharField(blank=True, db_index=True, max_length=12)),
    ]
