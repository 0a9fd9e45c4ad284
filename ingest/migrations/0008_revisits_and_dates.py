from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ingest", "0007_chosen_sites_and_slices"),
    ]

    operations = [
        migrations.AddField(
            model_name="dataset",
            name="pairs_date",
            field=models.CharField(blank=True, max_length=10),
        ),
        migrations.AddField(
            model_name="shard",
            name="revisited_pages",
            field=models.PositiveBigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="shard",
            name="revisits",
            field=models.PositiveBigIntegerField(default=0),
        ),
    ]
