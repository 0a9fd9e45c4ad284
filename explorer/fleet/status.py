from django.db.models import Max
from django.utils import timezone

from explorer.models import Worker
from ingest.models import Dataset, Server


def why_waiting(dataset: Dataset | None = None) -> str:
    """What holds the work up, if anything does."""
    if dataset and dataset.paused:
        return "Paused."
    if not Worker.alive().exists():
        return "No worker is running, so nothing will happen until one is started."
    until = Server.objects.filter(cool_until__gt=timezone.now()).aggregate(until=Max("cool_until"))["until"]
    if dataset and until:
        return f"A server asked us to slow down. Downloads go on in {(until - timezone.now()).total_seconds():.0f} s."
    return ""
