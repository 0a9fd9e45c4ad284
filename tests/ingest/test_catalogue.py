import csv
import json
from datetime import timedelta
from itertools import product

import pytest
from django.utils import timezone

from ingest.commoncrawl.catalogue import Catalogue
from ingest.errors import InputError
from ingest.kinds.sample.request import SampleRequest
from ingest.models import Server, StoredList
from tests.support.in_process import ask, plan, rows, work_on
from tests.support.random_crawls import random_crawl, shard_files
from tests.support.stand_in import CRAWL, refuse

CATALOGUE = Catalogue(patience=5)
NEWER = "CC-MAIN-2026-04"


@pytest.fixture
def real_listings(stand_in, reference_data):
    folder = reference_data / "listings"
    stand_in.files["collinfo.json"] = (folder / "collinfo.json").read_bytes()
    for file in folder.glob("*.paths.gz"):
        stand_in.files["crawl-data/" + file.name.replace(".", "/", 1)] = file.read_bytes()
    return stand_in


def test_the_list_of_crawls_is_fetched_once_and_latest_is_its_first(real_listings):
    assert len(CATALOGUE.crawls()) == 118
    assert CATALOGUE.crawl_id("latest", "wat") == CATALOGUE.crawl_id("cc-main-2025-47", "wat") == CRAWL
    assert len(real_listings.requests_for("collinfo.json")) == 1


@pytest.mark.parametrize("lost", ["wat.paths.gz", "segments/1.0/wat/a"])
@pytest.mark.parametrize("status", [403, 404])
def test_latest_is_the_newest_crawl_that_is_served(stand_in, name, staff, lost, status):
    stand_in.files["collinfo.json"] = json.dumps([{"id": one, "name": one} for one in (NEWER, CRAWL)]).encode()
    for crawl in (NEWER, CRAWL):
        stand_in.publish({"a": b"a"}, "wat", crawl)
    stand_in.faults[f"crawl-data/{NEWER}/{lost}"] = [refuse(status)] * 100
    said = []
    assert Catalogue(1, said.append).crawl_id("latest", "wat") == plan(name, SampleRequest("latest", 1)).crawl == CRAWL
    assert said == [f"Common Crawl lists {NEWER}, but does not serve its files yet, so {CRAWL} is used."]
    assert f'value="{CRAWL}" selected' in staff.get("/admin/ingest/dataset/add-sample/").text
    assert not Server.in_trouble()
    stand_in.faults.clear()
    assert CATALOGUE.crawl_id("latest", "wat") == NEWER


def test_files_are_priced_near_their_published_mean(stand_in, reference_data, name):
    with (reference_data / "indexes" / "crawl-sizes.csv").open() as file:
        for row, kind in product(csv.DictReader(file), ("warc", "wat")):
            stand_in.publish({"a": b"a"}, kind, row["crawl"])
            mean = float(row[f"{kind}_tib"]) * 2**40 / int(row["files"])
            assert plan(name, SampleRequest(row["crawl"], 1, kind)).file_bytes == pytest.approx(mean, rel=0.1)


def test_an_old_list_serves_while_the_new_one_comes_back_empty(stand_in):
    CATALOGUE.crawls()
    StoredList.objects.update(fetched_at=timezone.now() - timedelta(days=9))
    stand_in.files["collinfo.json"] = b"[]"
    assert CATALOGUE.crawl_id("latest", "wat") == CRAWL
    assert len(stand_in.requests) == 2


def test_being_offline_gets_a_clear_message():
    with pytest.raises(InputError, match=r"list of crawls is not available.*offline.*id, such as .* works"):
        CATALOGUE.crawls()
    assert CATALOGUE.crawl_id(CRAWL, "wat") == CRAWL


def test_a_missing_crawl_is_not_found_and_nothing_is_remembered(stand_in, name):
    with pytest.raises(InputError, match="Crawl not found"):
        plan(name, SampleRequest(CRAWL, 1, "warc"))
    assert not StoredList.objects.filter(url__contains="paths").exists()


def test_a_sample_is_drawn_from_the_whole_list_and_grows_without_changing(real_listings, name):
    def draw(files, seed):
        return plan(name, SampleRequest("CC-MAIN-2026-30", files, "", seed=seed)).paths

    assert draw(200, seed=1)[:20] == draw(20, seed=1) != draw(20, seed=2)
    assert len({path.split("/")[3] for path in draw(200, seed=1)}) > 75  # of 100 segments
    assert len(draw("all", seed=1)) == 100_000


def test_a_plan_gives_its_cost_and_what_it_cannot_answer(real_listings, name):
    real_listings.publish({"a": b"", "b": b""}, "wat", "CC-MAIN-2016-07")
    wat, warc = (plan(name, SampleRequest("CC-MAIN-2016-07", 2, kind)) for kind in ("wat", "warc"))
    assert (wat.file_bytes, warc.file_bytes, warc.file_pages) == (375 * 10**6, 1050 * 10**6, 57_000)
    assert (len(wat.cannot_answer), warc.cannot_answer) == (3, [])


@pytest.mark.parametrize(
    ("crawl", "files", "cause"),
    [("CC-MAIN-2016-07", 34_901, "from 1 to 34,900"), ("CC-MAIN-2012", 1, "ARC files"), ("../x", 1, "Crawl not found")],
)
def test_an_impossible_sample_is_refused(real_listings, name, crawl, files, cause):
    with pytest.raises(InputError, match=cause):
        plan(name, SampleRequest(crawl, files, "warc"))


def test_raising_the_number_keeps_the_files_already_read(stand_in, name):
    paths = stand_in.publish(shard_files(random_crawl(1, pages=5), "wat"), "wat")
    for files, seed in ((2, 7), (4, None)):
        work_on(ask(name, SampleRequest("latest", files, "", seed=seed)))
        assert len(rows(name, "pages")) == 5 * files
        StoredList.objects.filter(url__endswith=".json").update(body=b'[{"id": "CC-MAIN-2030-01", "name": "Newer"}]')
    assert [len(stand_in.requests_for(path)) for path in paths] == [1, 1, 1, 1]
    with pytest.raises(InputError, match="seed 7"):
        plan(name, SampleRequest("latest", 4, "", seed=8))
