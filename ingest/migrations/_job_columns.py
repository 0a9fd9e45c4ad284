"""The columns with which every table of jobs was created. A change to `Job` needs a migration, not a change here."""

from typing import Any

from django.db import models
from django.utils import timezone

_STATES = ["queued", "running", "done", "damaged", "failed", "cancelled"]


def job_columns() -> list[tuple[str, Any]]:
    return [
        ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
        ("state", models.CharField(choices=[(one, one.title()) for one in _STATES], default="queued", max_length=9)),
        ("reason", models.TextField(blank=True)),
        ("attempts", models.PositiveSmallIntegerField(default=0)),
        ("token", models.UUIDField(editable=False, null=True)),
        ("worker", models.CharField(blank=True, max_length=300)),
        ("lease_until", models.DateTimeField(null=True)),
        ("not_before", models.DateTimeField(default=timezone.now)),
        ("sent_at", models.DateTimeField(null=True)),
        ("started_at", models.DateTimeField(null=True)),
        ("finished_at", models.DateTimeField(null=True)),
    ]
