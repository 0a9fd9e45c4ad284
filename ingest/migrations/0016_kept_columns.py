import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ingest", "0015_own_words"),
    ]

    operations = [
        migrations.CreateModel(
            name="KeptColumns",
            fields=[
                (
                    "dataset",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="ingest.dataset",
                    ),
                ),
                ("columns", models.JSONField()),
            ],
        ),
    ]
