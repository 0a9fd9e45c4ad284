from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("ingest", "0007_chosen_sites_and_slices")]

    operations = [
        migrations.AddField("dataset", "pairs_date", models.CharField(blank=True, max_length=10)),
        migrations.AddField("shard", "revisited_pages", models.PositiveBigIntegerField(default=0)),
        migrations.AddField("shard", "revisits", models.PositiveBigIntegerField(default=0)),
    ]
