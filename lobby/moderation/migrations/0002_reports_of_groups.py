from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("moderation", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="report",
            name="group_id",
            field=models.PositiveBigIntegerField(null=True, verbose_name="group"),
        ),
        migrations.AddField(
            model_name="report",
            name="reported_name",
            field=models.CharField(blank=True, max_length=60, verbose_name="name when reported"),
        ),
    ]
