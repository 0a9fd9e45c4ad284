from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("ingest", "0004_outages")]

    operations = [
        migrations.AddField("shard", "page_table_version", models.PositiveSmallIntegerField(default=1)),
    ]
