"""Builds on a real Spark Connect server with two executor processes, against the same builds on DuckDB."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from django.db import connection

from ingest import storage
from ingest.formats.hosts.urls import site_of_host
from ingest.formats.site_lists import ListColumns
from ingest.imports.advisories import import_advisories
from ingest.models import Shard
from ingest.recipes.relations import OF_A_DOMAIN_GRAPH, OF_A_WEB_GRAPH, OF_AN_IMPORT, OF_PAGES, OF_STATISTICS, RANKS
from ingest.sources.source import Source
from studies import registry
from studies.builds.engines import spark_server
from studies.builds.plan import make_plan
from studies.graph.scaling.requests import why_no_study
from studies.groups.tables import GROUPS
from studies.registry import TABLES, definitions
from studies.versions.changes import reindex
from tests.support.advisories import import_small_advisories
from tests.support.archives import URL, response, revisit, sha1
from tests.support.grouped_crawls import World
from tests.support.in_process import (
    add_files,
    attach_file_directory,
    build_of,
    cut,
    export,
    ingest,
    rows,
    run_study,
    stored_rows,
    twin_of,
    work_on,
    write_files,
)
from tests.support.installation import Installation
from tests.support.packs import check_shapes_are_listed, open_as, pack_of
from tests.support.random_crawls import random_crawl, shard_files, with_alternates, with_frameworks, with_resources
from tests.support.ranks import rank_for_good
from tests.support.spark import Spark
from tests.support.waiting import free_port, wait_until

pytestmark = pytest.mark.filterwarnings("ignore:PySpark does not yet fully support pandas")


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    server = Spark(tmp_path_factory.mktemp("spark"))
    yield server
    server.kill()


def reindex_on(spark, dataset, configure, meanwhile=lambda: None):
    """The build, once it has ended."""

    def work():
        try:
            work_on(dataset)
        finally:
            connection.close()

    configure(ATLAS_SPARK_URL=spark.url)
    reindex(dataset)
    with ThreadPoolExecutor(1) as worker:
        working = worker.submit(work)
        meanwhile()
        working.result()
    configure(ATLAS_SPARK_URL=None)
    return dataset.builds.order_by("pk").last()


def assert_the_same_as_the_version_before(build):
    assert (build.state, build.attempts) == ("done", 1), build.reason
    name, versions = build.dataset.name, (build.number - 1, build.number)
    before, after = (build_of(name, version) for version in versions)
    assert all("/part-" in file for product in after.manifest.products.values() for file in product.files)
    assert (after.facts, stored_rows(after)) == (before.facts, stored_rows(before))
    for table in TABLES.values():
        is_refused = why_no_study(before) and "study" in table.parameters.form_fields()
        if table.is_in(before) and not is_refused and {"other", "with"}.isdisjoint(table.takes):
            assert export(name, table.name, v=versions[1]) == export(name, table.name, v=versions[0]), table.name
    assert storage.names_in(f"{build.dataset.folder}/scratch") == []
    check_shapes_are_listed(data := pack_of(name))
    with TemporaryDirectory() as folder:
        copy = build_of(open_as(f"{name}-packed", data, Path(folder)))
    assert stored_rows(copy).items() >= stored_rows(after).items()  # it also stores what an adapter gave


def has_made(dataset, share):
    return dataset.builds.filter(state="running", made__gte=share).exists()


def test_the_builds_below_make_every_product_but_those_of_whole_graphs_which_never_run_on_spark():
    declared = definitions()
    kinds = OF_PAGES, OF_PAGES | {RANKS}, OF_AN_IMPORT, OF_STATISTICS, OF_A_WEB_GRAPH, OF_A_DOMAIN_GRAPH
    made = [one for given in kinds for one in make_plan(declared.products, given, declared.stored, {}).products]
    assert [one.name for one in declared.products if one not in made] == []


def test_a_slice_of_real_pages_with_real_advisories(spark, web_sample, reference_data, own_advisories, name, configure):
    import_advisories(Source.named(str(reference_data / "advisories")), patience=1)
    places = [site_of_host(row["host"]) for row in rows(web_sample, "pages")]
    listed = sorted({one.domain for one in places} | {one.host for one in places[::2]})
    columns = ListColumns(["Length"], {site: [str(len(site) % 3) if "e" in site else None] for site in listed})
    dataset = cut(name, build_of(web_sample).dataset, domains=listed, columns=columns, latest=True)
    rank_for_good(dataset, ["gstatic.com", "facebook.com", "unseen.org", *listed[::3]])
    run_study(dataset, sizes="1,4")
    assert len(stored_rows(build_of(name))["subsites"]) > 10
    assert build_of(name).facts["pages"] > 2700
    build = reindex_on(spark, dataset, configure)
    run_study(dataset, sizes="1,4")
    assert_the_same_as_the_version_before(build)


def test_groups_of_a_random_list_agree_with_brute_force(spark, own_advisories, name, tmp_path, configure, monkeypatch):
    import_small_advisories(tmp_path)
    best = (world := World(seed=3)).ranking()
    dataset = world.slice(f"{name}-listed", rank_for_good(add_files(name, write_files(tmp_path, world.files())), best))
    needed = replace(definitions(), stored={*GROUPS.reads, *TABLES["hosts"].reads})  # the rest would take minutes
    monkeypatch.setattr(registry, "definitions", lambda: needed)
    build = reindex_on(spark, dataset, configure)
    assert (build.state, build.number) == ("done", 2), build.reason
    assert "/part-" in build_of(dataset).manifest.products["read_sites"].files[0]
    world.check(dataset.name, is_listed=True, best=best)


def test_imported_pairs(spark, imported, name, configure):
    assert_the_same_as_the_version_before(reindex_on(spark, twin_of(imported, name), configure))


def test_statistics(spark, statistics, name, configure):
    assert_the_same_as_the_version_before(reindex_on(spark, twin_of(statistics, name), configure))


def test_a_random_crawl_with_an_executor_killed_in_mid_task(spark, name, tmp_path, configure):
    page, dates = '<script src="/jquery.js"></script><a href="//b.com">', [f"202{n}-01-01T00:00:00Z" for n in range(3)]
    revisits = [revisit(URL, date, sha1(page)) for date in dates]
    files = shard_files(with_alternates(with_resources(with_frameworks(random_crawl(seed=5), seed=5), seed=5), seed=5))
    files |= {"again.warc": b"".join([*revisits, response(page, date=dates[0])])}
    dataset = work_on(add_files(name, write_files(tmp_path, files)), [Shard])
    (hosts,) = write_files(tmp_path, {"hosts.csv": b"never-crawled1.com,sv\n" * 30 + b"never-crawled1.com,de\n" * 10})
    attach_file_directory(dataset, Source.named(str(hosts)), patience=1)
    run_study(work_on(dataset), sizes="1,4")

    interrupted = set()

    def catch_with_a_task(executor):
        """If it has none, it must go on: the other executor may be waiting for its data."""
        executor.suspend()
        held = spark.unfinished_tasks(executor)
        time.sleep(2 if held else 0)  # a task that it had just finished is logged a moment later
        if not (held := held & spark.unfinished_tasks(executor)):
            executor.resume()
        return held

    def kill_an_executor():
        wait_until(lambda: has_made(dataset, 0.05))
        victim = spark.executors()[0]
        interrupted.update(wait_until(lambda: catch_with_a_task(victim)))
        victim.kill()

    build = reindex_on(spark, dataset, configure, kill_an_executor)
    assert any(spark.has_redone(task, stage) for task, stage in interrupted)
    run_study(dataset, sizes="1,4")
    assert_the_same_as_the_version_before(build)


def test_a_cancelled_build_stops_its_jobs_and_leaves_no_file(spark, name, crawl_files, configure):
    dataset = ingest(name, crawl_files[:1])

    def cancel():
        wait_until(lambda: has_made(dataset, 0.01))
        dataset.builds.all().cancel()

    assert reindex_on(spark, dataset, configure, cancel).state == "cancelled"
    wait_until(lambda: not spark.status("jobs?status=running"))
    assert (build_of(name).version, len(storage.names_in(f"{dataset.folder}/builds"))) == (1, 1)


def test_a_server_that_cannot_see_the_storage_fails_the_build(spark, imported, name, configure, monkeypatch):
    dataset = twin_of(imported, name)
    monkeypatch.chdir(storage.address(""))
    configure(ATLAS_STORAGE_URL="/proc/self/cwd")  # which is another folder in each process
    build = reindex_on(spark, dataset, configure)
    assert (build.state, build.attempts, build_of(name).version) == ("failed", 1, 1)
    assert build.reason.startswith("The Spark server cannot see the storage.")


def test_a_server_that_falls_silent_fails_the_build(spark, name, crawl_files, configure, monkeypatch):
    dataset = ingest(name, crawl_files[:1])

    def freeze():
        wait_until(lambda: has_made(dataset, 0.01))
        spark.process.suspend()
        monkeypatch.setattr(spark_server, "SILENCE_SECONDS", 2)
        monkeypatch.setattr(spark_server, "PARTING_SECONDS", 0)

    try:
        build = reindex_on(spark, dataset, configure, freeze)
    finally:
        spark.process.resume()
    assert (build.state, build.attempts, build_of(name).version) == ("failed", 1, 1)
    assert build.reason.startswith("The Spark server does not answer.")


def test_a_command_says_that_the_server_is_away_and_keeps_the_last_build(tmp_path):
    (pairs,) = write_files(tmp_path, {"pairs.csv": b"de,en,3\n"})
    with Installation(tmp_path / "home") as atlas:
        atlas.ok("import_pairs", "paper", pairs)
        atlas.environment["ATLAS_SPARK_URL"] = f"sc://127.0.0.1:{free_port()}/;user_id=secret"
        result = atlas.run("reindex", "paper")
        assert (result.returncode, b"secret" in result.stderr) == (1, False)
        assert b"could not be built: The Spark server does not answer." in result.stderr
        assert b"de,en,3" in atlas.ok("export", "paper", "language-pairs")


def test_what_a_killed_worker_left_in_storage_goes_with_the_next_build(spark, imported, name, configure):
    dataset = twin_of(imported, name)
    root, kept = Path(storage.address(dataset.folder)), Path(build_of(name).row.folder).name
    for folder in ("scratch/dead-index", "builds/dead-index", f"scratch/{kept}"):
        write_files(root / folder, {"part-0.parquet": b""})
    latest = Path(reindex_on(spark, dataset, configure).folder).name
    assert {path.name for path in root.glob("*/*")} == {kept, latest}
