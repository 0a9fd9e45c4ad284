"""Formats 1 and 2 kept manifests and the results of scaling runs in rows. This moves them to their folders.

Migrations give them today's shape. The move is none, since it must wait for a build's files: a manifest that was
written to the wrong storage would be lost.
"""

from contextlib import suppress

import msgspec
from django.db import transaction

from ingest import storage
from studies.builds.manifest import MANIFEST_FILE
from studies.models import Build, ScalingRun


def move_older_rows(**which: object) -> None:
    for pk, folder in Build.objects.filter(**which, older_manifest__isnull=False).values_list("pk", "folder"):
        if storage.names_in(folder):
            with transaction.atomic():  # a reader may be moving it too, or its owner withdrawing it
                for build in Build.objects.select_for_update().filter(pk=pk, older_manifest__isnull=False):
                    _move_build(build)


def _move_build(build: Build) -> None:
    for run in build.runs.filter(older_results__isnull=False).iterator(chunk_size=1):
        _move_results(run)
    storage.write(f"{build.folder}/{MANIFEST_FILE}", msgspec.json.encode(build.older_manifest))
    build.runs.update(older_results=None)
    Build.objects.filter(pk=build.pk).update(older_manifest=None)


def _move_results(run: ScalingRun) -> None:
    results = dict(run.older_results or {})
    samples = results.pop("samples")
    for new, old in results.pop("files").items():
        if old:
            with suppress(FileNotFoundError):  # an earlier try moved it, or else readers are told that it is lost
                storage.write(f"{run.folder}/{new}", storage.read(old))
                storage.remove(old)
    for number, sample in enumerate(samples, 1):
        storage.write(f"{run.folder}/sample-{number}.json", msgspec.json.encode(sample))
    storage.write(f"{run.folder}/run.json", msgspec.json.encode(run.request | results | {"measured": len(samples)}))
