"""Each task imports its work when it runs, so that a process which only sends messages starts quickly."""

from celery import shared_task

from ingest.jobs.attempt import perform
from studies.models import Build, Study


@shared_task
def build_index(pk: int) -> None:
    from studies.building import job

    perform(Build, pk, job.build_index)


@shared_task
def run_study(pk: int) -> None:
    from studies.graph import job

    perform(Study, pk, job.run_study)
