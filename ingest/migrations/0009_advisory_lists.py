from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("ingest", "0008_revisits_and_dates")]

    operations = [
        migrations.CreateModel(
            name="AdvisoryList",
            fields=[
                (
                    "kind",
                    models.CharField(
                        choices=[("advisories", "advisories on versions"), ("compromised_hosts", "compromised hosts")],
                        max_length=20,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("source", models.TextField()),
                ("imported_on", models.DateField()),
                ("entries", models.PositiveIntegerField()),
                ("contents", models.TextField()),
            ],
        ),
    ]
