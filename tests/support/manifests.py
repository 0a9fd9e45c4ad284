"""Builds as if they had been made otherwise."""

import json
import os
import shutil
from contextlib import contextmanager
from uuid import uuid4

from ingest import storage
from studies.builds.manifest import MANIFEST_FILE
from studies.models import Build
from studies.versions.chosen_lists import all_lists
from tests.support.in_process import build_of


def stored_manifest(name):
    return json.loads(storage.read(f"{build_of(name).folder}/{MANIFEST_FILE}"))


def change_manifest(name, **changes):
    """Readers remember what a folder holds, so the dataset's latest build moves to a new one."""
    build, folder = build_of(name), f"{build_of(name).dataset.folder}/builds/{uuid4()}"
    shutil.copytree(storage.address(build.folder), storage.address(folder), copy_function=os.link)
    storage.write(f"{folder}/{MANIFEST_FILE}", json.dumps(stored_manifest(name) | changes).encode())
    Build.objects.filter(pk=build.row.pk).update(folder=folder)


@contextmanager
def changed_manifest(name, **changes):
    before = build_of(name).row
    change_manifest(name, **changes)
    try:
        yield
    finally:
        Build.objects.filter(pk=before.pk).update(folder=before.folder)


def made_otherwise(name, manifest=None, **provenance):
    """As if the dataset's latest build had another recipe. A list's name stands for its version."""
    stored = stored_manifest(name)["provenance"]
    lists = {one.name: provenance.pop(one.name) for one in all_lists() if one.name in provenance}
    changed = stored | provenance | {"lists": stored.get("lists", {}) | lists}
    return changed_manifest(name, **manifest or {}, provenance=changed)
