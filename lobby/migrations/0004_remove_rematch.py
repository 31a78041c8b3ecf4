from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("lobby", "0003_rematches_become_challenges")]

    operations = [migrations.DeleteModel(name="Rematch")]
