"""A build is a folder: it answers with no database, and says so when it has lost a file."""

import shutil
from contextlib import contextmanager
from unittest.mock import patch

import pytest
from django.db import connection

from ingest import storage
from studies.builds.errors import NotFoundError, NotInDataError
from studies.builds.reader import OpenBuild
from studies.graph.scaling.requests import request_run
from studies.models import ScalingRun
from studies.registry import CHARTS, TABLES
from studies.tables.selection import Selection
from studies.versions.changes import reindex
from tests.support.in_process import as_csv, build_of, export, ingest, rows, run_study, work_on
from tests.support.manifests import stored_manifest


@contextmanager
def no_database():
    def refuse(_, sql, *__):
        raise AssertionError(f"It asked the database: {sql}")

    with connection.execute_wrapper(refuse):
        yield


def answers(build):
    values, found = {"other": build.name, "library": "jQuery"}, {}
    for name, table in TABLES.items():
        try:
            selection = Selection(table, build, values)
            charts = [chart.draw(chart.select(build, values)) for chart in CHARTS.values() if chart.table is table]
            found[name] = as_csv(selection), selection.caveats(), charts
        except NotInDataError as error:
            found[name] = str(error)
    return found


@pytest.mark.slow
def test_a_copy_of_the_folder_gives_every_table_and_chart_without_its_dataset(name, crawl_files):
    run_study(dataset := ingest(name, crawl_files), sizes="1,2")
    installed, copy = build_of(name, 1), f"copies/{name}"
    expected = answers(installed)
    shutil.copytree(storage.address(installed.folder), storage.address(copy))
    dataset.delete()

    with no_database():
        build = OpenBuild.of_folder(copy)
        assert (build.name, build.version) == (name, 1)
        assert answers(build) == expected
        with pytest.raises(NotFoundError, match="Only version 1 of"):
            build.open_other("another", None)
        with pytest.raises(NotFoundError, match="has no study 999999"):
            build.find_run(999_999)
    answered = {table for table, answer in expected.items() if not isinstance(answer, str)}
    assert {"shards", "language-pairs", "scaling", "communities", "libraries", "compare-libraries"} <= answered


def test_a_lost_manifest_is_named_and_takes_no_other_page_down(visitor, staff, name, crawl_files):
    dataset = ingest(name, crawl_files[:1])
    moved = f"{build_of(name).folder}-moved"  # so that no reader remembers it
    shutil.move(storage.address(build_of(name).folder), storage.address(moved))
    storage.remove(f"{moved}/manifest.json")
    dataset.builds.update(folder=moved)

    for path in ("", "languages/", "pages.csv"):
        answer = visitor.get(f"/d/{name}/{path}")
        assert answer.status_code == 503
        assert f"Storage lacks manifest.json, a file of version 1 of {name}." in answer.text
    elsewhere = ("/", f"/datasets/?q={name}", "/admin/", f"/admin/ingest/dataset/{dataset.pk}/change/")
    assert [staff.get(url).status_code for url in elsewhere] == [200] * 4
    assert "Its figures cannot be read." in visitor.get(f"/datasets/?q={name}").text
    reindex(dataset)
    assert build_of(work_on(dataset)).facts["pages"] > 0


def test_a_run_whose_backup_lacks_a_sample_measures_it_again(name, crawl_files):
    run = run_study(dataset := ingest(name, crawl_files[:2]), sizes="1,2")
    whole = export(name, "scaling")
    storage.remove(lost := f"{run.folder}/sample-1.json")
    ScalingRun.objects.filter(pk=run.pk).restart()
    work_on(dataset)
    assert (storage.missing([lost]), export(name, "scaling")) == ([], whole)


@pytest.mark.slow
def test_a_run_takes_nothing_from_the_one_that_had_its_number_before_a_backup_was_restored(visitor, name, crawl_files):
    """The storage is copied after the database, so it can hold runs that the database has not heard of."""
    forgotten = run_study(dataset := ingest(name, crawl_files[:2]), sizes="1", seed=1)
    run = request_run(build_of(name), {"sizes": "2", "seed": "2"})
    shutil.copytree(storage.address(forgotten.folder), storage.address(run.folder))
    assert "0 of 1 sample measured" in visitor.get(f"/d/{name}/graph/{run.pk}/").text
    work_on(dataset)
    assert [row["files"] for row in rows(name, "scaling", study=run.pk)] == [2]


@pytest.mark.slow
def test_a_lost_run_is_named_and_leaves_the_way_to_another_open(visitor, name, crawl_files):
    run = run_study(ingest(name, crawl_files[:1]))
    storage.remove(run.folder)
    wholes = "report.html", "dataset.zip", "graph.graphml"  # which would pass for complete without it
    answers = [visitor.get(f"/d/{name}/{path}") for path in ("", "graph/", f"graph/{run.pk}/", "scaling.csv", *wholes)]
    assert [answer.status_code for answer in answers] == [200, 200, 503, 503, 503, 503, 503]
    assert all(f"Storage lacks files of study {run.pk}" in answer.text for answer in answers[1:])


@pytest.mark.slow
def test_the_page_of_a_finished_run_reads_each_of_its_files_once(visitor, name, crawl_files):
    run = run_study(ingest(name, crawl_files[:1]))
    with patch.object(storage, "read", wraps=storage.read) as read:
        assert visitor.get(f"/d/{name}/graph/{run.pk}/").status_code == 200
    assert [call.args[0] for call in read.call_args_list] == [f"{run.folder}/run.json", f"{run.folder}/sample-1.json"]


def test_a_manifest_that_waited_for_its_folder_moves_there_with_no_restart(visitor, name, crawl_files):
    dataset, late = ingest(name, crawl_files[:1]), f"copies/{name}"
    folder = build_of(name).folder
    dataset.builds.update(folder=late, older_manifest=stored_manifest(name))
    assert visitor.get(f"/d/{name}/pages.csv").status_code == 503
    shutil.copytree(storage.address(folder), storage.address(late), ignore=shutil.ignore_patterns("manifest.json"))
    assert visitor.get(f"/d/{name}/pages.csv").status_code == 200
    assert dataset.builds.get().older_manifest is None
