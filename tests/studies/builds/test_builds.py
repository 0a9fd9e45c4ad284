from pathlib import Path

import pytest

from ingest import storage, tasks
from ingest.errors import InputError
from studies.builds.errors import NotFoundError
from studies.builds.manifest import FORMAT_VERSION
from studies.graph.scaling.requests import request_run
from studies.models import Build
from studies.registry import TABLES
from studies.tables import reading
from studies.tables.declaration import Query
from studies.versions.schedule import remove_superseded_builds, start_due_builds
from tests.support.advisories import import_small_advisories
from tests.support.in_process import add_files, build_of, export, ingest, rows, run_study, work_on, write_files
from tests.support.manifests import change_manifest
from tests.support.random_crawls import random_crawl, shard_files


@pytest.mark.slow
@pytest.mark.usefixtures("own_advisories")
def test_the_order_of_naming_and_finishing_changes_no_byte(name, crawl_files, tmp_path_factory):
    import_small_advisories(tmp_path_factory.mktemp("advisories"))
    ingest(name, crawl_files)
    ingest(f"{name}2", crawl_files[:0:-1])
    ingest(f"{name}2", crawl_files[:1])
    for dataset in (name, f"{name}2"):
        run_study(dataset, sizes="1,2,4")
    of_other_data = ("selection", "language-history", "rank-agreement")
    for table, declared in TABLES.items():
        if table not in of_other_data and {"other", "with"}.isdisjoint(declared.takes):
            assert export(name, table) == export(f"{name}2", table), table


def test_a_pinned_version_keeps_its_figures(name, crawl_files):
    ingest(name, crawl_files[:2])
    before = {table: export(name, table) for table in ("shards", "links", "language-pairs")}
    ingest(name, crawl_files[2:])
    for table, data in before.items():
        assert export(name, table, v=1) == data != export(name, table)


def test_a_name_never_reuses_a_number(name, crawl_files):
    ingest(name, crawl_files[:1]).delete()
    assert build_of(ingest(name, crawl_files[1:2])).version == 2
    with pytest.raises(NotFoundError, match="no version 1"):
        build_of(name, 1)


@pytest.mark.slow
def test_provisional_builds_come_as_the_shards_double_and_go_when_superseded(name, tmp_path, configure):
    dataset = add_files(name, write_files(tmp_path, shard_files(random_crawl(1, shards=6, pages=3))))
    seen = []
    for shard in dataset.shards.order_by("pk"):
        tasks.read_shard(shard.pk)
        configure(ATLAS_LEASE_SECONDS=0)
        start_due_builds()
        configure(ATLAS_LEASE_SECONDS=60)
        build = build_of(work_on(dataset, [Build]))
        seen.append((build.facts["pages"], build.version))
        if build.version is None:
            with pytest.raises(InputError, match="still being read"):
                request_run(build, {})
    assert seen == [(3, None), (6, None), (6, None), (12, None), (12, None), (18, 1)]

    configure(ATLAS_LEASE_SECONDS=0)
    remove_superseded_builds()
    assert dataset.builds.count() == len(list(Path(storage.address(f"{dataset.folder}/builds")).iterdir())) == 1
    assert len(rows(name, "pages")) == 18


def test_a_build_of_a_newer_format_is_refused(name, crawl_files):
    change_manifest(ingest(name, crawl_files[:1]), format=FORMAT_VERSION + 1, products="of another shape")
    with pytest.raises(InputError, match="newer version"):
        rows(name, "pages")


def test_a_query_in_a_request_is_stopped_at_its_time_limit(imported, configure):
    configure(ATLAS_QUERY_SECONDS=0.2)
    with pytest.raises(reading.OverLimitError, match="seconds"):
        reading.fetch(build_of(imported), Query("SELECT sum(hash(range)) FROM range(1000000000000)"))
