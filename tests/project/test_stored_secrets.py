"""What format 2 stored and visitors must not get, and what it left to rows that can be deleted."""

import json
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest
from django.test import Client

from ingest.kinds.registry import kind_of
from ingest.models import Dataset
from ingest.recipes.origin import Asked, PageChoice
from studies.versions.publishing import publish
from tests.support import cdx, web_graphs
from tests.support.in_process import build_of, rows
from tests.support.installation import Installation
from tests.support.stand_in import CRAWL

SECRET = "https://host.org/s/TOKEN/"
DRAWN = {"seed": 0, "detector": "cld2"}
REQUESTS = {
    "crawl": Asked("sample", {"crawl": CRAWL, "file_count": 3, "kind": "warc", **DRAWN}),
    "part": Asked("slice", {"suffix": "com"}),
    "sites": Asked("sites", {"crawl": cdx.CRAWL, "language": "de", "sites": 5, "pages_per_site": 3, **DRAWN}),
    "web": Asked("graph", {"release": web_graphs.RELEASE, "crawl": web_graphs.CRAWLS[0]}),
    "paper": Asked("pairs", {"file": "pairs.csv", "date": "2012"}),
}


@pytest.mark.slow
def test_a_stored_home_names_no_file_by_its_address_and_keeps_what_was_asked_for(tmp_path):
    with tarfile.open(Path(__file__).with_name("stored") / "format-2.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    with closing(sqlite3.connect(tmp_path / "home" / "atlas.sqlite3")) as database, database:
        database.executescript(f"""
            UPDATE ingest_dataset SET public = 1 WHERE name = 'paper';
            UPDATE ingest_dataset SET pairs_source = '{SECRET}pairs.csv;key=TOKEN' WHERE name = 'paper';
            UPDATE studies_build SET manifest = json_set(
                manifest, '$.provenance.source', '{SECRET}pairs.csv;key=TOKEN', '$.provenance.directory', '{SECRET}x'
            ) WHERE dataset_id = (SELECT id FROM ingest_dataset WHERE name = 'paper');
            INSERT INTO ingest_directory (key, source, crawl) VALUES ('{"0" * 32}', '{SECRET}hosts.csv', '');
            UPDATE ingest_shard SET
                source = '{SECRET}a.warc', reason = '{SECRET}a.warc is the same file as {SECRET}b c, and counts once.'
            WHERE dataset_id = (SELECT id FROM ingest_dataset WHERE name = 'sites');
        """)
    with Installation(tmp_path / "home", PYTHONPATH=Path(__file__).parents[2]) as stored:
        stored.ok("shell", "--command", "import tests.project.test_stored_secrets as tests; tests.check()")
        assert ("hosts.csv",) in stored.sql("SELECT source FROM ingest_directory")


def check():
    visitor = Client(SERVER_NAME="localhost")
    for path in ("", "language-pairs.json?v=1"):
        text = visitor.get(f"/d/paper/{path}").text
        assert ("pairs.csv" in text, "TOKEN" in text) == (True, False)
    reasons = {row["source"]: row["reason"] for row in rows("sites", "shards")}
    assert reasons["a.warc"] == "a.warc is the same file as another file, and counts once."

    choices = [build_of(name).manifest.choices for name in ("crawl", "part", "sites")]
    assert choices == [[], [PageChoice(suffix="com")], [PageChoice(language="de")]]
    manifests = {name: build_of(name).manifest for name in REQUESTS}
    assert {name: one.request for name, one in manifests.items()} == REQUESTS
    assert manifests["part"].lineage == [Asked("sample", {"crawl": CRAWL, "kind": "warc", "detector": "cld2"})]
    for name in ("crawl", "part", "sites", "web"):
        dataset = Dataset.objects.get(name=name)
        assert kind_of(dataset).request.of(dataset).as_data() == REQUESTS[name].values
    publish(Dataset.objects.get(name="crawl"))
    assert [visitor.get(f"/d/crawl/pages.csv?v={number}").status_code for number in (1, 2)] == [200, 200]


@pytest.mark.slow
def test_a_stored_version_keeps_its_own_request_where_the_dataset_has_more(tmp_path):
    with tarfile.open(Path(__file__).with_name("stored") / "format-2.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    with closing(sqlite3.connect(tmp_path / "home" / "atlas.sqlite3")) as database, database:
        database.executescript("""
            UPDATE ingest_sitechoice SET criteria = json_set(criteria, '$.domains', json_array('a.de', 'later.de'));
            UPDATE studies_build SET manifest = json_set(manifest, '$.provenance.domain_list', 'of-a.de')
            WHERE dataset_id = (SELECT id FROM ingest_dataset WHERE name = 'sites');
            UPDATE ingest_shard SET source = 'own.warc.gz' WHERE source LIKE '%/part-01.warc.gz';
        """)
    with Installation(tmp_path / "home") as stored:
        stored.ok("export", "paper", "language-pairs")
    manifests = (json.loads(file.read_bytes()) for file in stored.home.rglob("manifest.json"))
    asked = {(one["dataset"], one["version"]): one["request"]["values"] for one in manifests}
    assert asked["sites", 1]["domains"] == "of-a.de"
    assert [asked["crawl", version].get("file_count") for version in (1, 2)] == [None, 2]
