"""Runs a dataset's jobs in this process, through the same claims as a worker. `tests/fleet` uses real workers."""

import csv
import io

from explorer.exports.csv_format import csv_writer
from explorer.fleet.celery_app import JOB_KINDS
from ingest.kinds.files.request import FilesRequest
from ingest.kinds.pairs.request import PairsRequest
from ingest.kinds.slice.request import SliceRequest
from ingest.models import Dataset, DirectoryPart, Shard, SiteChoice, Slice
from ingest.sources.source import Source
from studies.graph.scaling.requests import request_run
from studies.models import Build, ScalingRun
from studies.registry import TABLES
from studies.tables.declaration import Query
from studies.tables.reading import fetch
from studies.tables.selection import Selection
from studies.versions import changes
from studies.versions.access import open_build
from studies.versions.schedule import start_due_builds

_PATH_TO_DATASET = {
    Shard: "dataset",
    DirectoryPart: "directory__waiting_datasets",
    SiteChoice: "dataset",
    Slice: "dataset",
    Build: "dataset",
    ScalingRun: "build__dataset",
}


def work_on(dataset, models=tuple(_PATH_TO_DATASET)):
    for kind in JOB_KINDS:
        if kind.model in models:
            if kind.model is Build:
                start_due_builds()
            waiting = kind.model.objects.filter(**{_PATH_TO_DATASET[kind.model]: dataset}, state="queued")
            while job := waiting.filter(kind.model.may_start).order_by("pk").first():
                kind.task(job.pk)
    return Dataset.objects.get(pk=dataset.pk)


def write_files(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for file_name, data in files.items():
        (folder / file_name).write_bytes(data)
    return [folder / file_name for file_name in files]


def ask(name, request, public=False, **asking):
    return changes.submit(request, changes.asking_for(name, public, **asking))


def plan(name, request):
    return changes.make_plan(request, changes.asking_for(name))


def add_sources(name, sources, detector="", **asking):
    return ask(name, FilesRequest(sources, detector=detector), **asking)


def add_files(name, paths, detector="fasttext", public=True):
    return add_sources(name, [Source.named(str(path)) for path in paths], detector, public=public)


def import_pairs(name, source, public, patience, date=None):
    return ask(name, PairsRequest(source.url, date), public, patience=patience)


def attach_file_directory(dataset, source, patience, notify=print):
    return changes.add_file_directory(dataset, source, changes.asking_for(dataset.name, True, patience, notify))


def ingest(name, paths, detector="fasttext", public=True):
    return work_on(add_files(name, paths, detector, public))


def read_files(name, paths):
    """Like `ingest`, but it leaves the build to whoever wants one."""
    return work_on(add_files(name, paths), [Shard])


def twin_of(source, name):
    """Another dataset of the same page tables."""
    dataset = Dataset.objects.get(name=source)
    shards = list(dataset.shards.all())
    kept = {field: getattr(dataset, field) for field in ("made_of", "format", "detector", "particulars")}
    twin = Dataset.objects.create(name=name, revision=1, **kept)
    for shard in shards:
        shard.pk, shard.dataset = None, twin
    Shard.objects.bulk_create(shards)
    return work_on(twin)


def build_of(name, version=None):
    return open_build(str(name), version, sees_private=True)


def cut(name, parent, language=None, suffix=None, domains=None, public=True, **others):
    return work_on(ask(name, SliceRequest(parent, language, suffix, domains, **others), public))


def run_study(name, **values):
    build = build_of(name)
    study = request_run(build, {key: str(value) for key, value in values.items()})
    work_on(build.dataset)
    return ScalingRun.objects.get(pk=study.pk)


def select(name, table, /, **values):
    build = build_of(name, values.pop("v", None))
    return Selection(TABLES[table], build, {key: str(value) for key, value in values.items()})


def rows(name, table, /, **values):
    return select(name, table, **values).rows()


def keyed(name, table, keys, cells, /, **values):
    """The table as a dict from some of its columns to others. A key may not repeat."""
    found = rows(name, table, **values)

    def pick(row, columns):
        picked = tuple(row[column] for column in columns.split())
        return picked if len(picked) > 1 else picked[0]

    table = {pick(row, keys): pick(row, cells) for row in found}
    assert len(table) == len(found)
    return table


def stored_rows(build):
    """Each stored product's rows, in an order of their own. The order within a list means nothing either."""

    def cells(row):
        return tuple(sorted(cell) if isinstance(cell, list) else cell for cell in row.values())

    return {name: sorted(map(cells, fetch(build, Query(f"FROM {name}"))), key=repr) for name in build.manifest.products}


def export(name, table, /, **values):
    return as_csv(select(name, table, **values))


def as_csv(selection):
    csv_writer(selection)(file := io.BytesIO())
    return file.getvalue()


def parse_csv(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def body_of(response):
    return b"".join(response.streaming_content) if response.streaming else response.content
