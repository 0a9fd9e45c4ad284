import django.db.models.deletion
from django.db import migrations, models

from ingest.migrations._job_columns import job_columns


class Migration(migrations.Migration):
    dependencies = [("ingest", "0006_web_graphs")]

    operations = [
        migrations.CreateModel(
            name="StoredBlockList",
            fields=[
                ("crawl", models.CharField(max_length=40, primary_key=True, serialize=False)),
                ("file", models.TextField()),
            ],
        ),
        migrations.AddField(
            "dataset",
            "made_of",
            models.CharField(
                choices=[("files", "whole files"), ("sites", "chosen sites"), ("slice", "a slice of another dataset")],
                default="files",
                max_length=5,
            ),
        ),
        migrations.CreateModel(
            name="SiteChoice",
            fields=[
                *job_columns(),
                ("location", models.TextField()),
                ("criteria", models.JSONField()),
                ("sites", models.PositiveIntegerField()),
                ("pages_per_site", models.PositiveIntegerField()),
                ("has_asked_for_directory", models.BooleanField(default=False)),
                ("candidates", models.PositiveBigIntegerField(default=0)),
                ("ruled_out", models.JSONField(default=list)),
                (
                    "dataset",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="site_choice", to="ingest.dataset"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Slice",
            fields=[
                *job_columns(),
                ("criteria", models.JSONField()),
                ("parent_version", models.PositiveIntegerField(null=True)),
                ("inheritance", models.JSONField(null=True)),
                ("hosts_file", models.TextField(blank=True)),
                (
                    "dataset",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="slice", to="ingest.dataset"
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="slices",
                        to="ingest.dataset",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ChosenSite",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("domain", models.CharField(max_length=253)),
                ("batch", models.CharField(max_length=20)),
                ("look_ups", models.JSONField()),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("read", "Read"),
                            ("not in this crawl", "Not In Crawl"),
                            ("no matching page", "No Match"),
                            ("failed", "Failed"),
                        ],
                        max_length=20,
                    ),
                ),
                ("pages", models.PositiveIntegerField(default=0)),
                (
                    "dataset",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sites",
                        to="ingest.dataset",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["dataset", "batch"], name="ingest_chos_dataset_8fa3c3_idx")],
                "constraints": [models.UniqueConstraint(fields=("dataset", "domain"), name="site_chosen_once")],
            },
        ),
    ]
