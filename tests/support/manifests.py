"""Builds as if they had been made otherwise."""

import json
from contextlib import contextmanager

from ingest import storage
from studies.builds.manifest import MANIFEST_FILE, read_manifest
from studies.versions.chosen_lists import all_lists
from tests.support.in_process import build_of


def stored_manifest(name):
    return json.loads(storage.read(f"{build_of(name).folder}/{MANIFEST_FILE}"))


def change_manifest(name, **changes):
    """That of the dataset's latest build."""
    storage.write(f"{build_of(name).folder}/{MANIFEST_FILE}", json.dumps(stored_manifest(name) | changes).encode())
    read_manifest.cache_clear()


@contextmanager
def changed_manifest(name, **changes):
    before = stored_manifest(name)
    change_manifest(name, **changes)
    try:
        yield
    finally:
        change_manifest(name, **before)


def made_otherwise(name, manifest=None, **provenance):
    """As if the dataset's latest build had another recipe. A list's name stands for its version."""
    stored = stored_manifest(name)["provenance"]
    lists = {one.name: provenance.pop(one.name) for one in all_lists() if one.name in provenance}
    changed = stored | provenance | {"lists": stored.get("lists", {}) | lists}
    return changed_manifest(name, **manifest or {}, provenance=changed)
