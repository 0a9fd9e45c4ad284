import uuid

import django.core.validators
import django.db.models.deletion
from django.db import migrations, models

from ingest.migrations._job_columns import job_columns


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Listing",
            fields=[
                ("url", models.TextField(primary_key=True, serialize=False)),
                ("body", models.BinaryField()),
                ("fetched_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Server",
            fields=[
                ("name", models.CharField(max_length=300, primary_key=True, serialize=False)),
                ("cool_until", models.DateTimeField(null=True)),
                ("has_answered", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Directory",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("source", models.TextField()),
                ("crawl", models.CharField(blank=True, max_length=40)),
                ("key", models.UUIDField(default=uuid.uuid4, editable=False)),
            ],
            options={
                "verbose_name_plural": "language directories",
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("crawl", ""), _negated=True), fields=("crawl",), name="one_per_crawl"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Dataset",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "name",
                    models.CharField(
                        max_length=64,
                        unique=True,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[A-Za-z0-9][A-Za-z0-9_.-]{0,63}\\Z",
                                "A name starts with a letter or digit, and has up to 64 of those, dots, - or _.",
                            )
                        ],
                    ),
                ),
                ("public", models.BooleanField(default=False, help_text="Without this, only staff see the dataset.")),
                ("synthetic", models.BooleanField(default=False)),
                ("paused", models.BooleanField(default=False)),
                (
                    "kind",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("warc", "full pages (WARC, ARC)"),
                            ("wat", "WAT extracts"),
                            ("pairs", "imported language pairs"),
                        ],
                        max_length=5,
                    ),
                ),
                (
                    "detector",
                    models.CharField(blank=True, choices=[("fasttext", "fastText"), ("cld2", "CLD2")], max_length=8),
                ),
                ("model_digest", models.CharField(blank=True, max_length=64)),
                ("crawl", models.CharField(blank=True, max_length=40)),
                ("seed", models.BigIntegerField(null=True)),
                ("crawl_files", models.PositiveIntegerField(null=True)),
                ("pairs_file", models.TextField(blank=True)),
                ("pairs_source", models.TextField(blank=True)),
                ("revision", models.PositiveBigIntegerField(default=0)),
                ("key", models.UUIDField(default=uuid.uuid4, editable=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "directory",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="datasets",
                        to="ingest.directory",
                    ),
                ),
                (
                    "next_directory",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="waiting_datasets",
                        to="ingest.directory",
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="DirectoryPart",
            fields=[
                *job_columns(),
                ("location", models.TextField()),
                ("file", models.TextField(blank=True)),
                (
                    "directory",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="parts", to="ingest.directory"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Connection",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("worker", models.CharField(max_length=300)),
                ("expires_at", models.DateTimeField()),
                (
                    "server",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="connections", to="ingest.server"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Shard",
            fields=[
                *job_columns(),
                ("location", models.TextField()),
                ("source", models.TextField()),
                ("position", models.PositiveIntegerField(default=0)),
                ("page_table", models.TextField(blank=True)),
                ("sha256", models.CharField(blank=True, max_length=64)),
                ("suffix_list", models.CharField(blank=True, max_length=40)),
                ("pages", models.PositiveBigIntegerField(default=0)),
                ("skipped", models.JSONField(null=True)),
                ("bytes_read", models.PositiveBigIntegerField(default=0)),
                ("bytes_total", models.PositiveBigIntegerField(null=True)),
                (
                    "dataset",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="shards",
                        to="ingest.dataset",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["dataset", "state"], name="ingest_shar_dataset_fe3f2d_idx"),
                    models.Index(fields=["sha256"], name="ingest_shar_sha256_192a91_idx"),
                    models.Index(fields=["state", "position", "id"], name="ingest_shar_state_c55e96_idx"),
                ],
                "constraints": [models.UniqueConstraint(fields=("dataset", "location"), name="shard_read_once")],
            },
        ),
    ]
