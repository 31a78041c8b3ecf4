from django.db import migrations, models

FIELDS = {
    "id": models.UUIDField(primary_key=True),
    "day": models.DateField(null=True),
    "time": models.TimeField(null=True),
    "moment": models.DateTimeField(null=True),
    "stamped": models.DateTimeField(auto_now=True),
    "duration": models.DurationField(null=True),
    "price": models.DecimalField(max_digits=12, decimal_places=4, null=True),
    "blob": models.BinaryField(null=True),
    "data": models.JSONField(),
    "address": models.GenericIPAddressField(null=True),
    "file": models.FileField(),
    "figure": models.FloatField(null=True),
    "large": models.BigIntegerField(default=0),
    "half": models.GeneratedField(
        expression=models.F("large") / 2, output_field=models.BigIntegerField(), db_persist=True
    ),
    "parent": models.ForeignKey("self", models.CASCADE, null=True),
}


class Migration(migrations.Migration):
    operations = [migrations.CreateModel("Sample", list(FIELDS.items()))]
