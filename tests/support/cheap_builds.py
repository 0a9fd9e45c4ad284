"""Cheaper builds, for tests that are about something else."""

import hashlib
import re
import shutil
from copy import deepcopy
from dataclasses import replace

import msgspec
import pytest

from ingest import storage
from ingest.recipes.relations import WHOLE_TABLES
from studies import registry
from studies.builds.reader import OpenBuild
from studies.versions import job

_LEFT_OUT = ("scripts.", "site_types.", "groups.")
_REUSING_FOLDERS = ("explorer", "ingest")  # the others test builds themselves, and that two of one recipe agree
_STORED_FILE = re.compile(rb'(?<=")(?:datasets|directories)/[^"]+')

_made = {}


@pytest.fixture(autouse=True)
def _reused_builds(request, tmp_path_factory):
    """The engine runs once in a process for each plan and recipe, with the recipe's files taken by their contents."""
    on_duckdb = job._on_duckdb

    def once(attempt, recipe, plan, local):
        if not WHOLE_TABLES.isdisjoint(recipe.relations):  # its build names its own dataset's files
            return on_duckdb(attempt, recipe, plan, local)
        contents = _STORED_FILE.sub(
            lambda name: hashlib.sha256(storage.read(name[0].decode())).hexdigest().encode(),
            msgspec.json.encode(recipe),
        )
        key = hashlib.sha256(contents + repr([one.name for one in (*plan.products, *plan.stored)]).encode()).digest()
        if key in _made:
            built, folder = _made[key]
            shutil.copytree(folder, local, dirs_exist_ok=True)
        else:
            built, folder = _made[key] = on_duckdb(attempt, recipe, plan, local), tmp_path_factory.mktemp("build")
            shutil.copytree(local, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.json"))
        return deepcopy(built)

    with pytest.MonkeyPatch.context() as patch:
        if request.path.relative_to(request.config.rootpath / "tests").parts[0] in _REUSING_FOLDERS:
            patch.setattr(job, "_on_duckdb", once)
        yield


@pytest.fixture
def light_builds(monkeypatch):
    """Half the cost, without scripts and site types. The test fails if anything asks for one of their products."""
    whole, holds, missed = registry.definitions(), OpenBuild.holds, set()
    left_out = whole.stored & {product.short_name for product in whole.products if product.name.startswith(_LEFT_OUT)}

    def noting_what_is_missed(build, products):
        products = set(products)
        missed.update(product for product in products & left_out if build.exists and not holds(build, [product]))
        return holds(build, products)

    monkeypatch.setattr(registry, "definitions", lambda: replace(whole, stored=whole.stored - left_out))
    monkeypatch.setattr("studies.pages.page.tables_under", lambda build, route: [])  # which asks after every table
    monkeypatch.setattr(OpenBuild, "holds", noting_what_is_missed)
    yield
    assert not missed, "This test needs whole builds."
