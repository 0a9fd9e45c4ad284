from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("ingest", "0019_mirror")]
    operations = [
        migrations.AddField("dataset", "stopped_directory", models.CharField(blank=True, max_length=40)),
        migrations.AddField("chosensite", "reason", models.TextField(blank=True)),
    ]
