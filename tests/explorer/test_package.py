import io
import json
import zipfile

import frictionless
import msgspec
import pyarrow.parquet as pq
import pytest

from ingest.recipes.about import About
from ingest.sources.source import Source
from studies.graph.scaling.requests import request_run
from studies.models import ScalingRun
from studies.pages.citation import terms
from tests.support.in_process import body_of, build_of, import_pairs, ingest, rows, run_study, work_on, write_files
from tests.support.random_crawls import random_crawl, shard_files


def faults_of_package(visitor, dataset, folder):
    zipfile.ZipFile(io.BytesIO(body_of(visitor.get(f"/d/{dataset}/dataset.zip")))).extractall(folder)
    report = frictionless.validate(str(folder / "datapackage.json"))
    assert any(task.stats.get("rows") for task in report.tasks)
    return {(task.name, error.note) for task in report.tasks for error in task.errors} | set(map(str, report.errors))


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["warc", "wat"])
def test_a_crawls_package_is_valid(visitor, name, tmp_path, kind):
    ingest(name, write_files(tmp_path / "crawl", shard_files(random_crawl(seed=9, pages=10), kind)))
    run_study(name, repeats=2)
    assert faults_of_package(visitor, name, tmp_path / "package") == set()


def test_the_package_of_imported_pairs_is_valid(visitor, imported, tmp_path):
    assert faults_of_package(visitor, imported, tmp_path) == set()


def descriptor_of(package):
    return json.loads(package.read("datapackage.json"))


@pytest.mark.slow
def test_a_package_follows_the_leading_finished_study_of_its_version(visitor, name, crawl_files):
    etags = []

    def download():
        answer = visitor.get(f"/d/{name}/dataset.zip?v=1", headers={"If-None-Match": ", ".join(etags[-1:])})
        assert (answer.status_code, answer["Cache-Control"]) == (200, "public, no-cache")
        etags.append(answer["ETag"])
        return zipfile.ZipFile(io.BytesIO(body_of(answer)))

    ingest(name, crawl_files[:3])
    package = download()
    assert ("study" in descriptor_of(package), "scaling.parquet" in package.namelist()) == (False, False)

    first = run_study(name, sizes="1,3", repeats=2, seed=3, level="host").pk
    ScalingRun.objects.filter(pk=run_study(name, sizes="2").pk).update(state="cancelled")
    described = descriptor_of(package := download())
    assert described["study"] == {"number": first, "sizes": [1, 3], "repeats": 2, "seed": 3, "level": "host"}
    of_the_study = {one["name"] for one in described["resources"] if one.get("study") == first}
    assert {"scaling", "community-members", "forecasts"} <= of_the_study
    assert ("links" in of_the_study, "sample-links.parquet" in package.namelist()) == (False, False)
    for table in of_the_study:
        assert pq.read_table(package.open(f"{table}.parquet")).to_pylist() == rows(name, table, study=first)

    second = run_study(name, sizes="1").pk
    assert descriptor_of(download())["study"]["number"] == second
    run_study(name, sizes="1,3", repeats=2, seed=3, level="host")  # which leads again
    assert descriptor_of(download())["study"]["number"] == first

    run_study(ingest(name, crawl_files[3:]), sizes="4")
    request_run(build_of(name, 1), {"sizes": "3"})
    assert visitor.get(f"/d/{name}/dataset.zip?v=1", headers={"If-None-Match": etags[-1]}).status_code == 304


@pytest.mark.slow
def test_a_descriptor_is_in_the_datasets_own_words_and_valid_with_any(visitor, name, tmp_path):
    (file,) = write_files(tmp_path, {"pairs.csv": b"de,en,30\n"})
    dataset = work_on(import_pairs(name, Source.named(str(file)), public=True, patience=1))

    def described(**words):
        dataset.update(own_words=msgspec.to_builtins(About(**words)))
        assert faults_of_package(visitor, name, tmp_path / "package") == set()
        return json.loads((tmp_path / "package" / "datapackage.json").read_bytes())

    plain = described()
    assert (plain["title"], plain.keys() & {"id", "contributors", "licenses"}) == (f"Crawl Atlas dataset {name}", set())
    assert "No licence is stated for the counts." in plain["description"]

    title, text = '"Y We" </script> {{ x }} 網', "First line.\n../second \\ line"
    own = described(title=title, description=text, author="Lovelace, Ada; a@", licence="cc by 4.0", doi="10.5281/a<b")
    assert (own["name"], own["title"], own["id"]) == (name.lower(), title, "https://doi.org/10.5281/a%3Cb")
    assert own["contributors"] == [{"title": "Lovelace, Ada", "role": "author"}, {"title": "a@", "role": "author"}]
    assert (own["description"].startswith(text), terms(build_of(name)) in own["description"]) == (True, True)
    assert own["licenses"] == [{"name": "CC-BY-4.0"}]
    assert described(licence="https://a.org/terms")["licenses"] == [{"path": "https://a.org/terms"}]
    assert described(licence="Ask us: ../é")["licenses"] == [{"name": "other", "title": "Ask us: ../é"}]
