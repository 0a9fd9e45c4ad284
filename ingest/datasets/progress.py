"""How far a dataset's ingestion has come, from its shard rows."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Count, F, Min, Q, Sum
from django.utils import timezone

from ingest.jobs.model import ACTIVE, FINISHED, State
from ingest.models import Dataset, Server
from ingest.models.shards import DUPLICATE, UNREAD
from ingest.network.servers import located_on

_RATE_WINDOW = timedelta(minutes=10)


@dataclass(frozen=True)
class Progress:
    shards: dict[str, int]  # by state
    pages: int
    bytes_read: int
    shards_left: float  # counting the unread parts of running shards
    pages_per_second: float | None
    time_left: timedelta | None

    @property
    def total(self) -> int:
        return sum(self.shards.values())

    @property
    def active(self) -> int:
        return sum(self.shards[state] for state in ACTIVE)

    @property
    def read(self) -> float:
        """Like `completed`, without what ended unread."""
        return self.completed - sum(self.shards[state] for state in UNREAD)

    @property
    def completed(self) -> float:
        return self.total - self.shards_left


def measure_progress(dataset: Dataset) -> Progress:
    repeats = dataset.shards.filter(is_repeat=True, state__in=ACTIVE)
    files = dataset.shards.exclude(is_repeat=False, location__in=repeats.values("location"))
    counts = dict(files.values_list("state").annotate(Count("state")))
    shards = {state: counts.get(state, 0) for state in [*State.values, DUPLICATE]}
    running = dataset.shards.filter(state=State.RUNNING, bytes_total__gt=0)
    partly_read = running.aggregate(shares=Sum(F("bytes_read") * 1.0 / F("bytes_total")))["shares"] or 0
    left = shards[State.QUEUED] + shards[State.RUNNING] - partly_read

    now = timezone.now()
    recent = Q(state=State.RUNNING) | Q(finished_at__gte=now - _RATE_WINDOW)
    sums = files.filter(state__in=[State.RUNNING, *FINISHED]).aggregate(
        all_pages=Sum(F("pages") + F("revisited_pages"), default=0),
        all_bytes=Sum("bytes_read", default=0),
        recent_pages=Sum("pages", filter=recent, default=0),
        recent_shards=Count("pk", filter=recent & ~Q(state=State.RUNNING)),
        since=Min("started_at", filter=recent),
    )
    rate = time_left = None
    is_held_up = dataset.paused or _waits_for_a_server(dataset)
    if left and sums["since"] and not is_held_up and (seconds := (now - sums["since"]).total_seconds()) > 0:
        rate = sums["recent_pages"] / seconds
        if read := sums["recent_shards"] + partly_read:
            time_left = timedelta(seconds=round(min(left * seconds / read, 10**9)))
    return Progress(shards, int(sums["all_pages"]), int(sums["all_bytes"]), left, rate, time_left)


def _waits_for_a_server(dataset: Dataset) -> bool:
    return dataset.shards.filter(located_on(*Server.in_trouble()), state__in=ACTIVE).exists()
