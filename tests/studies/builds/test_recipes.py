"""A build depends on its recipe, and on nothing about the process that runs it."""

import shutil
from pathlib import Path

import msgspec
import pytest

from ingest import storage
from ingest.errors import InputError
from ingest.models import Dataset, Shard
from ingest.sources.source import Source
from studies.builds.recipe import RECIPE_FILE, Recipe
from studies.models import ChosenLists
from studies.tables.parameters import ParameterError
from studies.versions.changes import reindex
from tests.support.archives import response
from tests.support.in_process import (
    add_files,
    attach_file_directory,
    build_of,
    cut,
    ingest,
    keyed,
    rows,
    work_on,
    write_files,
)

RULES = b"""
["Mine"]
category = "Utility"
files = ["mine"]

["Unused"]
category = "Utility"
files = ["unused"]
"""


@pytest.fixture
def archive(tmp_path):
    page = response('<script src="/mine.js"></script><a href="https://linked.org/">x</a>')
    return write_files(tmp_path, {"one.warc": page})


@pytest.fixture
def own_lists(tmp_path):
    rules, platforms = write_files(tmp_path / "lists", {"mine.toml": RULES, "mine.txt": b"linked.org\n"})
    return {"ATLAS_LIBRARY_RULES": rules, "ATLAS_PLATFORM_LIST": platforms}


def has_own_lists(name):
    found = [row["library"] for row in rows(name, "libraries")], keyed(name, "hosts", "host", "language")["linked.org"]
    assert found in ((["Mine"], "mul"), ([], "und"))
    return bool(found[0])


def test_the_lists_are_those_of_whoever_asked_and_are_stored_with_the_build(
    name, archive, own_lists, configure, tmp_path
):
    configure(**own_lists)
    dataset = add_files(name, archive)
    configure(**dict.fromkeys(own_lists))
    shutil.rmtree(tmp_path / "lists")
    work_on(dataset)
    assert has_own_lists(name)

    stored = Path(storage.address(f"{build_of(name).row.folder}/{RECIPE_FILE}"))
    recipe = msgspec.json.decode(stored.read_bytes(), type=Recipe)
    assert recipe.lists["library_rules"].files[-1].text == RULES.decode()
    assert [table.file for table in recipe.page_tables] == [dataset.shards.get().page_table]
    assert str(tmp_path) not in stored.read_text()


def test_a_workers_own_lists_are_not_used(name, archive, own_lists, configure):
    dataset = add_files(name, archive)
    configure(**own_lists)
    assert not has_own_lists(work_on(dataset))


def test_a_search_knows_the_builds_rules_and_not_the_web_processs(name, archive, own_lists, configure):
    ingest(f"{name}-plain", archive)
    configure(**own_lists)
    ingest(name, archive)
    with pytest.raises(ParameterError, match="No rule and no page knows"):
        rows(f"{name}-plain", "library-search", lacking="unused")
    configure(**dict.fromkeys(own_lists))
    assert keyed(name, "library-search", "library", "pages", lacking="unused") == {"Mine": 1}


@pytest.mark.slow
@pytest.mark.parametrize("were_stored", [True, False], ids=["today's format", "format 1"])
def test_only_other_lists_make_a_new_version(name, archive, own_lists, configure, were_stored):
    def ingest_again():
        if not were_stored:
            ChosenLists.objects.filter(dataset__name=name).delete()
        return build_of(ingest(name, archive)).version

    ingest(name, archive)
    assert ingest_again() == 1
    configure(**own_lists)
    assert (ingest_again(), ingest_again(), has_own_lists(name)) == (2, 2, True)


def test_giving_a_directory_is_a_request_too(name, archive, own_lists, configure, tmp_path):
    dataset = ingest(name, archive)
    configure(**own_lists)
    (hosts,) = write_files(tmp_path, {"hosts.csv": b"other.org,sv\n"})
    attach_file_directory(dataset, Source.named(str(hosts)), patience=1)
    configure(**dict.fromkeys(own_lists))
    assert has_own_lists(work_on(dataset))


def test_a_build_that_was_asked_for_before_an_upgrade_takes_the_workers_lists(name, archive, own_lists, configure):
    dataset = work_on(add_files(name, archive), [Shard])
    ChosenLists.objects.filter(dataset=dataset).delete()
    configure(**own_lists)
    assert has_own_lists(work_on(dataset))


def test_a_bad_list_refuses_the_request_and_changes_nothing(name, archive, crawl_files, tmp_path, configure):
    dataset = ingest(name, archive)
    configure(ATLAS_LIBRARY_RULES=write_files(tmp_path, {"rules.toml": b"[broken"})[0])
    for request in (
        lambda: reindex(dataset),
        lambda: add_files(name, crawl_files),
        lambda: add_files(f"{name}2", archive),
    ):
        with pytest.raises(InputError, match=r"rules\.toml is not valid TOML"):
            request()
    assert (build_of(work_on(dataset)).version, dataset.shards.count()) == (1, 1)
    assert not Dataset.objects.filter(name=f"{name}2").exists()


@pytest.mark.slow
def test_a_dataset_keeps_its_added_lists_until_others_or_none_are_named(name, archive, own_lists, configure, tmp_path):
    def reindexed(**settings):
        configure(**dict.fromkeys(own_lists) | settings)
        reindex(dataset)
        work_on(dataset)
        return [row["library"] for row in rows(name, "libraries")], keyed(name, "hosts", "host", "language")[
            "linked.org"
        ]

    dataset = ingest(name, archive)
    (renamed,) = write_files(tmp_path, {"other.toml": RULES.replace(b"Mine", b"Ours")})
    assert reindexed(**own_lists) == (["Mine"], "mul")
    shutil.rmtree(tmp_path / "lists")
    assert reindexed() == (["Mine"], "mul")
    assert build_of(ingest(name, archive)).version == 3
    assert has_own_lists(cut(f"{name}-part", Dataset.objects.get(name=name), suffix="com"))
    assert reindexed(ATLAS_LIBRARY_RULES=renamed) == (["Ours"], "mul")
    assert reindexed(ATLAS_LIBRARY_RULES="none") == ([], "mul")
    assert reindexed(ATLAS_PLATFORM_LIST="none") == reindexed() == ([], "und")
