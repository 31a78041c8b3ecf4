from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0014_models_move_out"),
    ]

    operations = [
        migrations.AddField(
            model_name="user",
            name="face",
            field=models.CharField(blank=True, max_length=16, verbose_name="face"),
        ),
    ]
