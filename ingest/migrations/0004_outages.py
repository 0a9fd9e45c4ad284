from datetime import timedelta
from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.apps.registry import Apps
from django.db import migrations, models

TROUBLES = [
    ("busy", "it is busy"),
    ("failing", "it reports an error"),
    ("unreachable", "it cannot be reached"),
    ("broken", "the connection breaks"),
    ("stalled", "it has stopped sending"),
]


def date_answers(apps: Apps, _: object) -> None:
    """Format 1 recorded that a server had answered, but not when."""
    long_ago = django.utils.timezone.now() - timedelta(days=1)
    servers: Any = apps.get_model("ingest", "Server").objects
    servers.filter(has_answered=True).update(answered_at=long_ago)


def _id() -> tuple[str, models.BigAutoField]:
    return "id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")


class Migration(migrations.Migration):
    dependencies = [("ingest", "0003_count_twins_once")]

    operations = [
        migrations.RenameModel("Listing", "StoredList"),
        migrations.DeleteModel("Connection"),
        migrations.AddField("server", "answered_at", models.DateTimeField(null=True)),
        migrations.AddField("server", "served_url", models.TextField(blank=True)),
        migrations.AddField("server", "trouble", models.CharField(blank=True, choices=TROUBLES, max_length=11)),
        migrations.AddField("server", "trouble_since", models.DateTimeField(null=True)),
        migrations.AddField("server", "status", models.PositiveSmallIntegerField(null=True)),
        migrations.AddField("server", "setbacks", models.PositiveIntegerField(default=0)),
        migrations.AddField("server", "setback_at", models.DateTimeField(null=True)),
        migrations.RunPython(date_answers),
        migrations.RemoveField("server", "has_answered"),
        migrations.CreateModel("CrawlPace", [_id(), ("asked_at", models.DateTimeField())]),
        migrations.CreateModel(
            "RefusedFile",
            [
                ("url_digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("position", models.BigIntegerField(default=0)),
                ("trouble", models.CharField(choices=TROUBLES, max_length=11)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("strikes", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            "ServerTurn",
            [
                _id(),
                ("worker", models.CharField(max_length=300)),
                ("taken_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires_at", models.DateTimeField()),
                ("server", models.ForeignKey("ingest.server", django.db.models.deletion.CASCADE, related_name="turns")),
            ],
        ),
    ]
