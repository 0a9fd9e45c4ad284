from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("ingest", "0014_particulars")]
    operations = [migrations.AddField("dataset", "own_words", models.JSONField(default=dict))]
