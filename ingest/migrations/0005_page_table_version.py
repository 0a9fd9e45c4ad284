from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ingest", "0004_outages"),
    ]

    operations = [
        migrations.AddField(
            model_name="shard",
            name="page_table_version",
            field=models.PositiveSmallIntegerField(default=1),
        ),
    ]
