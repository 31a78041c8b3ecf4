import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Mail",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(blank=True, max_length=64)),
                ("address", models.EmailField(blank=True, max_length=254)),
                ("subject", models.TextField(blank=True)),
                ("body", models.TextField(blank=True)),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("due_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now, null=True)),
            ],
        ),
        migrations.AddField(
            model_name="block",
            name="spared_tables",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="measure",
            name="new_name",
            field=models.CharField(blank=True, max_length=20, verbose_name="new name"),
        ),
        migrations.AddField(
            model_name="ratingchange",
            name="toward_place",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="suspicion",
            name="handled_with",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="accounts.measure",
                verbose_name="handled with",
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="session_epoch",
            field=models.PositiveIntegerField(default=0, editable=False),
        ),
        migrations.AlterField(
            model_name="suspicion",
            name="dismissed_at",
            field=models.DateTimeField(null=True, verbose_name="dealt with"),
        ),
        migrations.AlterField(
            model_name="suspicion",
            name="kind",
            field=models.CharField(
                choices=[
                    ("perfect", "Near-perfect play"),
                    ("foresight", "As if the dice were known"),
                    ("feeding", "Wins fed within a pair"),
                    ("gifts", "Wins fed by several accounts"),
                ],
                max_length=12,
                verbose_name="reason",
            ),
        ),
        migrations.AddField(
            model_name="mail",
            name="notice",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="accounts.notice"
            ),
        ),
        migrations.AddField(
            model_name="mail",
            name="player",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
    ]
