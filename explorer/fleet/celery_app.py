from typing import Any, NamedTuple

from celery import Celery, Task
from django.conf import settings

from ingest import tasks as ingest_tasks
from ingest.jobs.model import Job
from ingest.models import DirectoryPart, Shard, SiteChoice, Slice
from studies import tasks as study_tasks
from studies.models import Build, ScalingRun

LOCAL_BROKER_FOLDER = settings.ATLAS_HOME / "broker"
READER, INDEXER, ANALYST = "reader", "indexer", "analyst"


class JobKind(NamedTuple):
    model: type[Job]
    task: "Task[[int], Any]"
    queue: str
    role: str  # which workers take it: each role has its own, so that none can starve another


JOB_KINDS = [
    JobKind(DirectoryPart, ingest_tasks.read_directory_part, "atlas.directories", READER),
    JobKind(SiteChoice, ingest_tasks.choose_sites, "atlas.sites", READER),
    JobKind(Shard, ingest_tasks.read_shard, "atlas.shards", READER),
    JobKind(Slice, study_tasks.cut_slice, "atlas.slices", INDEXER),
    JobKind(Build, study_tasks.build_index, "atlas.builds", INDEXER),
    JobKind(ScalingRun, study_tasks.run_study, "atlas.studies", ANALYST),
]

app = Celery("crawl-atlas")
app.set_default()
app.conf.update(
    task_ignore_result=True,
    # Together, these make a busy worker leave the next message to an idle one.
    task_acks_late=True,
    worker_prefetch_multiplier=1,
    task_publish_retry=False,  # the next sweep is the retry
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
)
if settings.ATLAS_BROKER_URL:
    app.conf.update(
        broker_url=settings.ATLAS_BROKER_URL,
        broker_transport_options={"socket_timeout": 20, "socket_connect_timeout": 5, "socket_keepalive": True},
    )
else:
    app.conf.update(broker_url="localhost", broker_transport="explorer.fleet.local_broker:Transport")
