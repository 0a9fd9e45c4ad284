"""Why work is not moving, in words for staff."""

from datetime import datetime

from django.db import connection
from django.db.models import Q
from django.http import HttpRequest

from explorer.models import Worker
from ingest.jobs.interruptions import FULL_DISK, NO_STORAGE, describe_interruption, is_disk_full
from ingest.jobs.model import State
from ingest.kinds.registry import kind_of
from ingest.models import Dataset, DirectoryPart, Server, Shard, SiteChoice
from ingest.models.network import Trouble
from ingest.network.patience import has_answered_lately
from ingest.network.servers import describe_wait, located_on


def why_waiting(dataset: Dataset | None = None, *, is_reading: bool = True) -> str:
    """What holds the work up, if anything does. Only a dataset's answer names servers."""
    if dataset and dataset.paused and is_reading:  # a pause holds up no build or study
        return "Paused."
    if interruption := _interruption(dataset):
        return describe_interruption(interruption)
    if not Worker.alive().exists():
        return "No worker is running, so nothing will happen until one is started."
    return " ".join(map(describe_wait, _awaited_servers(dataset))) if dataset else ""


def servers_out_of_reach(dataset: Dataset, began: datetime) -> list[Server]:
    """If only these hold the dataset up, whoever began then is likely offline."""
    silent = [
        server
        for server in _awaited_servers(dataset)
        if server.trouble == Trouble.UNREACHABLE
        and (server.setback_at and server.setback_at > began)
        and not has_answered_lately(server, began)
    ]
    return silent if silent and not _has_downloads(dataset, ~located_on(*silent)) else []


def _interruption(dataset: Dataset | None) -> str:
    if connection.vendor == "sqlite" and is_disk_full():  # then no worker can say so, or that it is alive
        return FULL_DISK
    if dataset:
        for jobs in (dataset.shards, dataset.awaited_parts(), kind_of(dataset).preparation, dataset.builds):
            if job := jobs.filter(state=State.QUEUED, reason__in=[FULL_DISK, NO_STORAGE]).first():
                return job.reason
    return ""


def _awaited_servers(dataset: Dataset) -> list[Server]:
    """One that never answered is not waited for: its jobs are about to fail."""
    known = (server for server in Server.in_trouble() if server.answered_at)
    return [server for server in known if _has_downloads(dataset, located_on(server))]


def _has_downloads(dataset: Dataset, place: Q) -> bool:
    shards = Shard.objects.filter(place, dataset=dataset)
    parts = DirectoryPart.objects.filter(place, directory__waiting_datasets=dataset)
    choices = SiteChoice.objects.filter(place, dataset=dataset)
    return any(jobs.active().exists() for jobs in (shards, parts, choices))


def fleet_status(request: HttpRequest) -> dict[str, object]:
    """For every template. It is a function, so that only a page which shows it asks."""
    return {"why_waiting": why_waiting}
