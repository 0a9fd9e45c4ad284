"""Formats 1 and 2 kept manifests and the results of scaling runs in rows. This moves them to their folders.

Migrations give them today's shape. The move is none, since it must wait for a build's files: a manifest that was
written to the wrong storage would be lost.
"""

from contextlib import suppress

import msgspec

from ingest import storage
from studies.builds.manifest import MANIFEST_FILE
from studies.models import Build, ScalingRun


def move_older_rows() -> None:
    for build in Build.objects.exclude(older_manifest=None).defer("older_manifest"):
        if storage.names_in(build.folder):
            for run in build.runs.exclude(older_results=None).defer("older_results"):
                _move_results(run)
            storage.write(f"{build.folder}/{MANIFEST_FILE}", msgspec.json.encode(build.older_manifest))
            Build.objects.filter(pk=build.pk).update(older_manifest=None)


def _move_results(run: ScalingRun) -> None:
    results = dict(run.older_results or {})
    samples, files = results.pop("samples"), {new: old for new, old in results.pop("files").items() if old}
    for new, old in files.items():
        with suppress(FileNotFoundError):  # which readers are told
            storage.write(f"{run.folder}/{new}", storage.read(old))
    for number, sample in enumerate(samples, 1):
        storage.write(f"{run.folder}/sample-{number}.json", msgspec.json.encode(sample))
    storage.write(f"{run.folder}/run.json", msgspec.json.encode(run.request | results | {"measured": len(samples)}))
    ScalingRun.objects.filter(pk=run.pk).update(older_results=None)
    for old in files.values():
        storage.remove(old)
