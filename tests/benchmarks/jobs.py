"""The product's own jobs, run in this process without a broker. Each function is meant for a fresh process."""

import logging
import os
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import django
import pyarrow.parquet as pq

from explorer.home import home_folder, prepare_home
from tests.benchmarks.measuring import measured, resident_megabytes


@cache
def start_django():
    prepare_home(home_folder())
    django.setup()
    logging.disable(logging.INFO)
    from explorer.database import migrate

    migrate()


def read_shards(name, files):
    """For each archive, its cost and the megabytes that the worker and its parser hold afterwards."""
    start_django()
    import explorer.fleet.celery_app  # noqa: F401 - a real worker holds Celery too
    from ingest.kinds.files.reader import read_shard
    from ingest.kinds.files.request import FilesRequest
    from ingest.sources.source import Source
    from studies.versions.changes import asking_for, submit

    # A dataset for each, since in one they would be twins.
    requests = (FilesRequest([Source.named(str(file))]) for file in files)
    datasets = (submit(request, asking_for(f"{name}-{number}")) for number, request in enumerate(requests))
    shards = [dataset.shards.get() for dataset in datasets]
    return [(perform(shard, read_shard), resident_megabytes()) for shard in shards]


def build_index(name, page_tables, only_for_studies=False):
    """The cost of indexing these page tables as a new dataset, and the index's facts."""
    start_django()
    from ingest import storage
    from ingest.formats.page import PAGE_TABLE_VERSION
    from ingest.models import Dataset
    from studies.builds.reader import OpenBuild
    from studies.graph.scaling.nested_samples import SAMPLED_PRODUCTS
    from studies.registry import definitions
    from studies.versions import job

    dataset = Dataset.objects.create(name=name, public=True, format="warc", detector="fasttext", revision=1)
    (store := Path(storage.address(""))).mkdir(exist_ok=True)
    for table in page_tables:
        stored, pages = os.path.relpath(table, store), pq.read_metadata(table).num_rows
        dataset.shards.create(location=table, source=table.name, state="done", pages=pages, page_table=stored)
    dataset.shards.update(page_table_version=PAGE_TABLE_VERSION)
    build, wanted = dataset.builds.create(revision=1), definitions()
    if only_for_studies:
        of_scripts = "scripts."
        products = [product for product in wanted.products if not product.name.startswith(of_scripts)]
        wanted = replace(wanted, products=products, stored=set(SAMPLED_PRODUCTS))
    return perform(build, partial(job.build_index, wanted)), OpenBuild.of_folder(build.folder).facts


def run_study(name, level):
    """The cost of a study that doubles from one file to all of them."""
    start_django()
    from studies.graph.scaling import job
    from studies.graph.scaling.requests import request_run
    from studies.graph.study import STUDY_COLUMNS
    from studies.versions.access import open_build

    study = request_run(open_build(name, sees_private=True), {"level": level})
    return perform(study, partial(job.run_study, STUDY_COLUMNS))


def perform(job, work):
    from ingest.jobs import attempt

    with measured() as cost:
        attempt.perform(type(job), job.pk, work)
    job.refresh_from_db()
    assert job.state == "done", f"{job}: {job.reason}"
    return cost
