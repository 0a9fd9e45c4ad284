"""Compare the rows with what should exist, and mend the difference. Running it twice does no harm."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Q
from django.utils import timezone
from kombu import Connection, Producer
from kombu.exceptions import ChannelError

from explorer.fleet.celery_app import JOB_KINDS, JobKind, app
from explorer.fleet.spare_tables import remove_spare_tables
from explorer.models import SweepTurn, Worker
from ingest.jobs.model import Job, JobQuerySet, State
from ingest.models import Dataset, Server
from ingest.network.servers import DOWNLOADING_JOBS, located_on
from studies.versions.schedule import remove_superseded_builds, start_due_builds

INTERVAL = timedelta(seconds=0.2)
SPARE_MESSAGES = 8

_LOST_AFTER = timedelta(seconds=2)
_GRACE = timedelta(seconds=10)


def sweep_in_turn() -> None:
    """Sweep, unless another process is at it or has just been."""
    now = timezone.now()
    last, _ = SweepTurn.objects.get_or_create(pk=1, defaults={"taken_until": now})
    if last.taken_until < now - timedelta(seconds=settings.ATLAS_LEASE_SECONDS / 4):
        _extend_leases(now + _GRACE)
    turn = SweepTurn.objects.filter(pk=last.pk)
    mine_until = now + timedelta(seconds=settings.ATLAS_LEASE_SECONDS / 2)
    if turn.filter(taken_until__lte=now).update(taken_until=mine_until):
        try:
            sweep()
        finally:
            turn.filter(taken_until=mine_until).update(taken_until=timezone.now() + INTERVAL / 2)


def _extend_leases(until: datetime) -> None:
    """Whatever kept every sweep from the database may have kept living workers from renewing their leases."""
    for kind in JOB_KINDS:
        kind.model.objects.filter(state=State.RUNNING, lease_until__lt=until).update(lease_until=until)


def sweep() -> None:
    start_due_builds()
    active = [kind for kind in JOB_KINDS if kind.model.objects.active().exists()]  # mostly none, five times a second
    for kind in active:
        lapsed = kind.model.objects.filter(state=State.RUNNING, lease_until__lt=timezone.now())
        if lapsed.exists():
            lapsed.retry("its worker stopped answering")
    if waiting := [kind for kind in active if _ready(kind).exists()]:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
            for kind in waiting:
                _fill_window(kind, broker)
    # Last, so that a storage which fails them keeps no job from a worker.
    remove_spare_tables(Dataset.objects.all())
    remove_superseded_builds()


def _ready(kind: JobKind) -> JobQuerySet[Job]:
    """A download stays out of the broker while its server takes no request, so that other work gets the readers."""
    jobs = kind.model.objects.due()
    return jobs.exclude(located_on(*Server.taking_no_request())) if kind.model in DOWNLOADING_JOBS else jobs


def _fill_window(kind: JobKind, broker: Connection) -> None:
    """Keep a few messages for each worker in the broker, however many jobs wait."""
    held = _messages_held(kind, broker)
    room = SPARE_MESSAGES + 2 * Worker.alive().filter(role=kind.role).count() - held
    if room <= 0:
        return
    unsent = Q(sent_at=None)
    if not held:  # so whatever was sent a while ago, and is still unclaimed, was lost
        unsent |= Q(sent_at__lt=timezone.now() - _LOST_AFTER)
    jobs = kind.model.objects.all()
    chosen = list(_ready(kind).filter(unsent).order_by(*kind.model.dispatch_order).values_list("pk", flat=True)[:room])
    jobs.filter(pk__in=chosen, state=State.QUEUED).update(sent_at=timezone.now())
    for pk in chosen:
        kind.task.apply_async((pk,), queue=kind.queue, producer=Producer(broker))


def _messages_held(kind: JobKind, broker: Connection) -> int:
    try:
        return int(broker.default_channel.queue_declare(kind.queue, passive=True).message_count)  # type: ignore[attr-defined]
    except ChannelError:  # in Redis, an empty queue does not exist
        return 0
