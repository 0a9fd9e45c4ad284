from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ingest", "0018_ranks"),
    ]

    operations = [
        migrations.CreateModel(
            name="MirroredFile",
            fields=[
                ("url", models.TextField(primary_key=True, serialize=False)),
                ("collection", models.TextField(db_index=True)),
                ("address", models.TextField(blank=True)),
                ("asked_at", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.AddField(
            model_name="crawlpace",
            name="bytes_a_second",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="crawlpace",
            name="resting_until",
            field=models.DateTimeField(null=True),
        ),
    ]
