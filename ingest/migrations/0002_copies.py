from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("ingest", "0001_initial")]

    operations = [
        migrations.RemoveConstraint("shard", "shard_read_once"),
        migrations.AddField("dataset", "emptied_at_revision", models.PositiveBigIntegerField(default=0)),
        migrations.AddField("dataset", "may_have_spare_tables", models.BooleanField(default=False)),
        migrations.AddField("shard", "damage", models.TextField(blank=True)),
        migrations.AddField("shard", "is_repeat", models.BooleanField(default=False)),
        migrations.AddField("shard", "marks", models.TextField(blank=True)),
        migrations.AddField("shard", "opening", models.CharField(blank=True, max_length=8)),
        migrations.AddField("shard", "stamp", models.CharField(blank=True, max_length=64)),
        migrations.AlterField(
            "shard",
            "state",
            models.CharField(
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
        migrations.AddIndex("shard", models.Index(fields=["opening"], name="ingest_shar_opening_281e18_idx")),
        migrations.AddConstraint(
            "shard", models.UniqueConstraint(fields=("dataset", "location", "is_repeat"), name="shard_read_once")
        ),
    ]
