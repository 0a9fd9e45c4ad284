import django.db.models.deletion
from django.db import migrations, models

from ingest.migrations._job_columns import job_columns


class Migration(migrations.Migration):
    initial = True

    dependencies = [("ingest", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="BuildCounter",
            fields=[
                ("dataset_name", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("last_number", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Build",
            fields=[
                *job_columns(),
                ("revision", models.PositiveBigIntegerField()),
                ("shard_count", models.PositiveIntegerField(default=0)),
                ("provisional", models.BooleanField(default=False)),
                ("number", models.PositiveIntegerField(null=True)),
                ("folder", models.TextField(blank=True)),
                ("manifest", models.JSONField(null=True)),
                (
                    "dataset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="builds", to="ingest.dataset"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                *job_columns(),
                ("sizes", models.CharField(max_length=300)),
                ("repeats", models.PositiveSmallIntegerField()),
                ("seed", models.BigIntegerField()),
                ("level", models.CharField(choices=[("domain", "Domain"), ("host", "Host")], max_length=6)),
                ("endorsed_at", models.DateTimeField(null=True)),
                ("network", models.JSONField(null=True)),
                ("network_page", models.TextField(blank=True)),
                (
                    "build",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="studies", to="studies.build"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "scaling studies",
            },
        ),
        migrations.CreateModel(
            name="Measurement",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("files", models.PositiveIntegerField()),
                ("repeat", models.PositiveSmallIntegerField()),
                ("figures", models.JSONField()),
                ("distributions", models.JSONField()),
                ("top_sites", models.JSONField()),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="measurements", to="studies.study"
                    ),
                ),
            ],
            options={
                "ordering": ["files", "repeat"],
            },
        ),
        migrations.AddConstraint(
            "build", models.UniqueConstraint(fields=("dataset", "number"), name="build_number_unique")
        ),
        migrations.AddConstraint(
            "build",
            models.UniqueConstraint(
                condition=models.Q(("state__in", ("queued", "running"))),
                fields=("dataset",),
                name="one_build_at_a_time",
            ),
        ),
        migrations.AddConstraint(
            "study",
            models.UniqueConstraint(fields=("build", "sizes", "repeats", "seed", "level"), name="study_runs_once"),
        ),
        migrations.AddConstraint(
            "measurement", models.UniqueConstraint(fields=("study", "files", "repeat"), name="sample_measured_once")
        ),
    ]
