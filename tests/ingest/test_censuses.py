import gzip
import json

import pytest

from explorer.fleet.work import Work
from explorer.management.watching import describe_index
from ingest.errors import InputError
from ingest.kinds.census.request import CensusRequest
from ingest.models import Dataset
from studies.versions import changes
from tests.support.in_process import ask, build_of, work_on
from tests.support.web_graphs import CRAWL, CRAWLS, publish_index

pytestmark = pytest.mark.usefixtures("own_directory")

PAGES = [("a.com", "cym")] * 12
LISTING = f"crawl-data/{CRAWL}/cc-index-table.paths.gz"


def list_crawls(stand_in, crawls):
    stand_in.files["collinfo.json"] = json.dumps([{"id": one, "name": one} for one in crawls]).encode()


def test_a_part_that_is_missing_leaves_no_version_until_it_is_read(stand_in, name, visitor):
    publish_index(stand_in, PAGES)
    first, last = gzip.decompress(stand_in.files[LISTING]).decode().split()
    held = stand_in.files.pop(last)
    dataset = work_on(ask(name, CensusRequest(CRAWL), public=True))
    changes.reindex(dataset)
    assert not build_of(work_on(dataset)).exists
    assert f"Of the 2 files of {CRAWL}, that is so for 1." in visitor.get(f"/d/{name}/").text
    assert Work.of(dataset).outcome == "The directory is incomplete."
    assert "part-00001" in Work.of(dataset).remark
    with pytest.raises(InputError, match=f"directory is unread. `crawl-atlas ingest {name} --census` resumes it"):
        describe_index(dataset)

    stand_in.files[last], before = held, len(stand_in.requests_for(first))
    assert "12 pages in 1 language, dated 2025-10" in describe_index(work_on(ask(name, CensusRequest())))
    assert len(stand_in.requests_for(first)) == before


def test_a_list_that_skips_a_part_is_refused(stand_in, name):
    publish_index(stand_in, PAGES)
    stand_in.files[LISTING] = gzip.compress(gzip.decompress(stand_in.files[LISTING]).split()[1])
    with pytest.raises(InputError, match=f"index files of {CRAWL} lacks part-00000, so the crawl is not whole"):
        ask(name, CensusRequest(CRAWL))
    assert not Dataset.objects.filter(name=name).exists()


@pytest.mark.parametrize("crawl", ["CC-MAIN-2018-34", "CC-MAIN-2018-34," + CRAWL])
def test_a_crawl_from_before_languages_is_refused(stand_in, name, crawl):
    publish_index(stand_in, PAGES)
    with pytest.raises(InputError, match=r"CC-MAIN-2018-34 has no languages\. They start with CC-MAIN-2018-39"):
        changes.submit_all(CensusRequest(crawl), changes.asking_for(name))
    assert not Dataset.objects.filter(name__startswith=name).exists()


def test_a_census_keeps_its_crawl_and_its_directory(stand_in, name):
    for crawl in CRAWLS:
        publish_index(stand_in, PAGES, crawl)
    list_crawls(stand_in, CRAWLS[::-1])
    dataset = work_on(ask(name, CensusRequest(CRAWLS[0])))
    assert build_of(work_on(ask(name, CensusRequest("latest")))).version == 1
    with pytest.raises(InputError, match=f"is a census of {CRAWLS[0]}. Another crawl needs another name"):
        ask(name, CensusRequest(CRAWL))
    with pytest.raises(InputError, match="rests on that crawl's directory alone"):
        changes.add_crawl_directory(dataset, CRAWL, changes.asking_for(name))


def test_several_crawls_are_one_request_with_one_cost(stand_in, name):
    for crawl in CRAWLS:
        publish_index(stand_in, PAGES, crawl)
    request, asking = CensusRequest(",".join(CRAWLS[:2])), changes.asking_for(name)
    assert "will download two columns of 2 index files" in changes.estimate(request, asking)[1]
    datasets = [work_on(one) for one in changes.submit_all(request, asking)]
    assert [build_of(one).manifest.provenance.date for one in datasets] == ["2025-08", "2025-09"]
    assert [one.name for one in datasets] == [f"{name}-2025-33", f"{name}-2025-38"]
    assert "nothing will be downloaded" in " ".join(changes.estimate(request, asking))
