from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ingest", "0001_initial"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="shard",
            name="shard_read_once",
        ),
        migrations.AddField(
            model_name="dataset",
            name="emptied_at_revision",
            field=models.PositiveBigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="dataset",
            name="may_have_spare_tables",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="shard",
            name="damage",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="shard",
            name="is_repeat",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="shard",
            name="marks",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="shard",
            name="opening",
            field=models.CharField(blank=True, max_length=8),
        ),
        migrations.AddField(
            model_name="shard",
            name="stamp",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AlterField(
            model_name="shard",
            name="state",
            field=models.CharField(
                choices=[
                    ("queued", "Queued"),
                    ("running", "Running"),
                    ("done", "Done"),
                    ("damaged", "Damaged"),
                    ("failed", "Failed"),
                    ("cancelled", "Cancelled"),
                    ("duplicate", "Duplicate"),
                ],
                default="queued",
                max_length=9,
            ),
        ),
        migrations.AddIndex(
            model_name="shard",
            index=models.Index(fields=["opening"], name="ingest_shar_opening_281e18_idx"),
        ),
        migrations.AddConstraint(
            model_name="shard",
            constraint=models.UniqueConstraint(fields=("dataset", "location", "is_repeat"), name="shard_read_once"),
        ),
    ]
