"""Each task imports its work when it runs, so that a process which only sends messages starts quickly."""

from functools import partial

from celery import shared_task

from ingest.jobs.attempt import perform
from ingest.models import Slice
from studies.models import Build, ScalingRun


@shared_task
def build_index(pk: int) -> None:
    from studies import registry
    from studies.versions import job

    perform(Build, pk, partial(job.build_index, registry.definitions()))


@shared_task
def cut_slice(pk: int) -> None:
    from ingest.kinds.slice import cutting
    from studies.versions import current_builds

    perform(Slice, pk, partial(cutting.cut_slice, current_builds))


@shared_task
def run_study(pk: int) -> None:
    from studies.graph.scaling import job
    from studies.graph.study import STUDY_COLUMNS

    perform(ScalingRun, pk, partial(job.run_study, STUDY_COLUMNS))
