from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("ingest", "0009_advisory_lists")]

    operations = [
        migrations.AddField("shard", "members", models.TextField(blank=True)),
        migrations.AddIndex(
            "shard", models.Index(fields=["dataset", "state"], condition=~models.Q(members=""), name="packages")
        ),
    ]
