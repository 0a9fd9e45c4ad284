import gzip
from collections import Counter
from urllib.parse import urlsplit

import langcodes
import pytest
from warcio.archiveiterator import ArchiveIterator

from ingest.commoncrawl.columnar_index import attach_crawl_directory
from ingest.commoncrawl.site_samples import plan_sites
from ingest.datasets.shards import remove_shards
from ingest.errors import InputError
from ingest.imports.directories import attach_file_directory
from ingest.models import Dataset, DirectoryPart, Shard, SiteChoice
from ingest.reading.criteria import Criteria
from ingest.reading.urls import ascii_url, site_of_url
from ingest.sources.source import Source
from studies.index.errors import NotInDataError
from studies.index.schedule import is_awaiting_index
from tests.support.cdx import (
    CLUSTER,
    INDEXES,
    Fetch,
    add_sites,
    ingest_sites,
    page,
    publish_crawl,
    requests_for_sites,
    small_web,
)
from tests.support.in_process import add_files, export, index_of, keyed, rows, run_study, work_on, write_files
from tests.support.pages import text_of
from tests.support.stand_in import refuse
from tests.support.web_graphs import CATALOGUE, CRAWL

pytestmark = pytest.mark.usefixtures("own_directory")

GERMAN_SITES = [f"site{number}.de" for number in range(30)]


@pytest.fixture
def places(stand_in):
    return publish_crawl(stand_in, small_web())


def urls(name):
    return [row["url"] for row in rows(name, "pages")]


def selection(name):
    return keyed(name, "selection", "domain", "state pages")


def read_only(name, **choice):
    """The outcomes, with no build."""
    dataset = work_on(add_sites(name, **choice), [DirectoryPart, SiteChoice, Shard])
    return {site.domain: (site.outcome, site.pages) for site in dataset.sites.all()}


def test_a_list_gets_its_own_pages_and_an_account_of_every_domain(name, places, stand_in, visitor, staff):
    listed = ["example.org", "long.org", "huge.org", "moved.org", "papers.org", "www.gov.uk", "absent.org", "aaa.aaa"]
    dataset = ingest_sites(name, domains=listed, pages_per_site=20)
    assert selection(name) == {
        "example.org": ("read", 5),
        "long.org": ("read", 9),
        "huge.org": ("read", 16),
        "www.gov.uk": ("read", 1),
        "moved.org": ("no matching page", 0),
        "papers.org": ("no matching page", 0),
        "absent.org": ("not in this crawl", 0),
        "aaa.aaa": ("not in this crawl", 0),
    }
    assert index_of(name).manifest.skipped == {}
    look_ups = [request for request in requests_for_sites(stand_in) if "/cdx-" in request.path]
    assert len(requests_for_sites(stand_in)) - len(look_ups) == len(urls(name)) == 31
    assert len(look_ups) <= 1.5 * len(listed)
    assert not [request for request in stand_in.requests if "/table/" in request.path]

    said = f"{CRAWL}; chosen sites: up to 20 pages, drawn with seed 0, from each of the 8 domains on a list"
    for path in ("", "scripts/", "suffixes/?same=1", "tables/pages/"):
        assert said in text_of(visitor.get(f"/d/{name}/{path}"), "#chosen")
    assert said in text_of(visitor.get(f"/d/{name}/top-libraries/embed"), "figcaption")
    assert "8 domains: 4 read, 2 not in this crawl, 2 with no matching page." in text_of(visitor.get(f"/d/{name}/"))
    with pytest.raises(InputError, match="A scaling study needs random files"):
        run_study(name)
    assert "Run the study" not in text_of(visitor.get(f"/d/{name}/graph/"))
    with pytest.raises(InputError, match="holds chosen sites, not files"):
        remove_shards(dataset.shards.all())


def test_language_shares_wait_for_a_directory_which_one_button_adds(name, places, visitor, staff):
    dataset = ingest_sites(name, domains=GERMAN_SITES[:4])
    with pytest.raises(NotInDataError, match=f"would lean.*import_languages {name} --crawl {CRAWL}"):
        rows(name, "language-pairs")
    for path in ("", "languages/"):
        assert "Add the directory" in text_of(staff.get(f"/d/{name}/{path}"))
        assert "Staff can add one" in text_of(visitor.get(f"/d/{name}/{path}"))
    staff.post(f"/admin/ingest/dataset/{dataset.pk}/control/", {"control": "directory", "crawl": CRAWL})
    work_on(dataset)
    assert keyed(name, "language-pairs", "source target", "pairs") == {("de", "de"): 4, ("de", "en"): 2}
    assert "Add the directory" not in text_of(staff.get(f"/d/{name}/"))


def test_a_language_takes_its_sites_from_the_directory_and_its_pages_by_their_primary_language(name, places):
    dataset = ingest_sites(name, language="German", pages_per_site=2)
    assert selection(name) == {"example.org": ("read", 1)} | {
        domain: ("read", min(2, 1 + number % 5)) for number, domain in enumerate(GERMAN_SITES)
    }
    assert {row["language"] for row in rows(name, "pages")} == {"de"}
    assert (dataset.directory.crawl, index_of(name).manifest.is_sample) == (CRAWL, False)
    assert keyed(name, "language-pairs", "source target", "pairs")["de", "en"] == 10
    assert read_only(f"{name}-ru", language="ru") == {"huge.org": ("read", 3)}


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ({"suffix": ".GOV.uk"}, {"www.gov.uk": 1, "hmrc.gov.uk": 1}),
        ({"suffix": "uk"}, {"www.gov.uk": 1, "hmrc.gov.uk": 1, "notgov.uk": 1, "ox.ac.uk": 3}),
        ({"suffix": "cs.ox.ac.uk"}, {"ox.ac.uk": 2}),
        ({"suffix": "org"}, {"example.org": 3, "example-shop.org": 2, "long.org": 3, "huge.org": 3}),
    ],
    ids=str,
)
@pytest.mark.parametrize("is_small", [True, False])
def test_a_suffix_needs_the_directory_only_if_its_range_is_large(name, places, monkeypatch, choice, expected, is_small):
    monkeypatch.setattr("ingest.commoncrawl.candidates.MAX_SCANNED_BLOCKS", 10 if is_small else 0)
    work_on(add_sites(name, **choice), [SiteChoice])
    found = {domain: pages for domain, (_, pages) in read_only(name, **choice).items()}
    assert (found, Dataset.objects.get(name=name).directory is None) == (expected, is_small)


def test_filters_combine(name, places):
    listed = ["example.org", "long.org", "site1.de", "absent.org"]
    ingest_sites(name, language="de", suffix="org", domains=listed)
    assert selection(name) == {
        "example.org": ("read", 1),
        "long.org": ("no matching page", 0),
        "site1.de": ("no matching page", 0),
        "absent.org": ("not in this crawl", 0),
    }


def test_the_same_seed_gives_the_same_pages_and_more_sites_keep_those_that_were_read(name, places, stand_in):
    ingest_sites(whole := f"{name}-whole", domains=GERMAN_SITES, sites=28, seed=5)
    ingest_sites(name, domains=GERMAN_SITES, sites=10, seed=5)
    assert Counter(state for state, _ in selection(name).values()) == {"read": 10, "not drawn": 20}
    assert "from each of 10 domains, drawn with seed 5 from 30 on a list" in index_of(name).manifest.provenance.source
    first, stand_in.requests[:] = urls(name), []
    ingest_sites(name, domains=GERMAN_SITES, sites=28)
    assert (export(name, "pages"), selection(name)) == (export(whole, "pages"), selection(whole))
    assert sum(".warc.gz" in request.path for request in stand_in.requests) == len(urls(name)) - len(first)
    assert not stand_in.requests_for(CLUSTER)

    stand_in.requests.clear()
    assert (index_of(ingest_sites(name, domains=GERMAN_SITES)).version, requests_for_sites(stand_in)) == (2, [])
    other = read_only(f"{name}-other", domains=GERMAN_SITES, sites=10, seed=6)
    assert other.keys() != {urlsplit(url).hostname for url in first}


def test_a_whole_list_may_grow_and_nothing_else_may_change(name, places, crawl_files):
    read_only(name, domains=GERMAN_SITES[:2])
    assert read_only(name, domains=GERMAN_SITES[:3]).keys() == set(GERMAN_SITES[:3])
    for change in ({"domains": GERMAN_SITES[1:]}, {"pages_per_site": 4}, {"suffix": "de"}, {"seed": 1}):
        with pytest.raises(InputError, match="needs another name"):
            add_sites(name, **{"domains": GERMAN_SITES[:3]} | change)
    with pytest.raises(InputError, match="holds chosen sites"):
        add_files(name, crawl_files)
    add_files(f"{name}-files", crawl_files)
    with pytest.raises(InputError, match="holds whole files"):
        add_sites(f"{name}-files", suffix="de")


def test_a_bad_record_costs_only_itself_and_is_tried_again_when_asked(name, places, stand_in):
    whole = dict(stand_in.files)
    for url in ("https://site0.de/0", "https://site4.de/1"):
        path, offset, _ = places[url]
        stand_in.files[path] = stand_in.files[path][: offset + 30] + b"\0\1\2" + stand_in.files[path][offset + 33 :]
    listed = ["site0.de", "site1.de", "site4.de"]
    ingest_sites(name, domains=listed, pages_per_site=5)
    assert selection(name) == {"site0.de": ("failed", 0), "site1.de": ("read", 2), "site4.de": ("read", 4)}
    assert index_of(name).manifest.skipped == {"could not be fetched": 2}

    assert plan_sites(CATALOGUE, name, CRAWL, Criteria(domains=listed)).sites_left == 3

    stand_in.files = {path: data for path, data in whole.items() if "/warc/CC" not in path}
    assert len(urls(ingest_sites(name, domains=listed))) == 6  # a worse reading replaces nothing
    stand_in.files = whole
    ingest_sites(name, domains=listed)
    assert selection(name) == {"site0.de": ("read", 1), "site1.de": ("read", 2), "site4.de": ("read", 5)}
    assert index_of(name).manifest.skipped == {}


def test_a_block_that_is_gone_fails_its_sites_and_does_not_call_them_absent(name, places, stand_in):
    del stand_in.files[f"{INDEXES}/cdx-00000.gz"]
    assert read_only(name, domains=["site0.de", "www.gov.uk"]) == {"site0.de": ("failed", 0), "www.gov.uk": ("read", 1)}


@pytest.mark.parametrize("status", [500, 403])
def test_files_that_are_always_refused_cost_only_their_own_sites_and_records(name, places, stand_in, configure, status):
    configure(ATLAS_COOL_DOWN_SECONDS=0.0003)
    path, offset, _ = places["https://hmrc.gov.uk/tax"]

    def answer(handler):
        is_the_record = handler.path.endswith(path) and handler.headers["Range"].startswith(f"bytes={offset}-")
        return refuse(status)(handler) if is_the_record or "cdx-00000" in handler.path else handler.send_file()

    stand_in.outage = answer
    assert read_only(name, domains=["site0.de", "site14.de"]) == {"site0.de": ("failed", 0), "site14.de": ("failed", 0)}
    assert read_only(f"{name}-uk", suffix="gov.uk") == {"hmrc.gov.uk": ("failed", 0), "www.gov.uk": ("read", 1)}
    assert len(stand_in.requests) < 50


def test_a_large_sites_language_is_found_on_its_main_host(name, stand_in):
    fetches = [page(f"https://www.uni.org/{n}", "de") for n in range(3)]
    publish_crawl(stand_in, fetches + [page(f"https://dept.uni.org/{n}") for n in range(90)])
    assert read_only(name, language="de") == {"uni.org": ("read", 3)}


def test_a_draw_from_a_list_is_among_those_that_have_the_language(name, places):
    ingest_sites(name, language="de", domains=[*GERMAN_SITES[:3], "long.org", "absent.org"], sites=2)
    assert Counter(state for state, _ in selection(name).values()) == {"read": 2, "not drawn": 1, "no matching page": 2}
    assert index_of(name).manifest.provenance.source.endswith(
        "2 domains, drawn with seed 0 from 3 eligible on a list of 5"
    )


def test_an_ingestion_that_is_stopped_claims_only_the_sites_that_it_read(name, places):
    dataset = work_on(add_sites(name, domains=GERMAN_SITES), [SiteChoice])
    dataset.shards.filter(source="sites-00002").cancel()
    manifest = index_of(work_on(dataset)).manifest
    assert manifest.provenance.source.endswith("each of 25 domains, drawn with seed 0 from 30 on a list")
    assert manifest.is_sample
    assert Counter(state for state, _ in selection(name).values()) == {"read": 25, "not read yet": 5}

    add_sites(name, domains=[*GERMAN_SITES, "long.org"]).pause()
    assert not is_awaiting_index(Dataset.objects.get(name=name))  # or a slice of it would wait for ever


def test_more_sites_leave_a_directory_of_ones_own_in_place(name, places, tmp_path):
    dataset = work_on(add_sites(name, language="de", sites=1), [DirectoryPart, SiteChoice])
    attach_file_directory(dataset, Source(str(*write_files(tmp_path, {"mine.csv": b"long.org,fr"}))), patience=1)
    dataset = work_on(add_sites(name, language="de", sites=2), [SiteChoice])
    assert (dataset.sites.count(), str(dataset.directory)) == (2, "mine.csv")


def test_403s_lose_no_record_and_repeat_no_request(name, places, stand_in):
    calm = read_only(f"{name}-calm", domains=GERMAN_SITES[:6])
    usual, stand_in.requests[:] = len(requests_for_sites(stand_in)), []
    for path in {request for request, _, _ in places.values() if "/warc/" in request}:
        stand_in.faults[path] = [refuse(403), refuse(403)]
    assert read_only(name, domains=GERMAN_SITES[:6]) == calm
    assert len(requests_for_sites(stand_in)) == usual + 6


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"language": "klingonese"}, "is not a language"),
        ({"language": "zh-TW"}, "no regions or scripts. Give zh"),
        ({"language": "und"}, "a known language only"),
        ({"language": ""}, "is not a language"),
        ({"suffix": "gov.ukk"}, "is not the end of a host name"),
        ({"suffix": "gov.uk/tax"}, "is not the end of a host name"),
        ({"suffix": "de", "domains": ["a.org"]}, "No domain on the list is under .de"),
        ({"suffix": "de", "sites": 0}, "from 1 to 100,000 sites"),
        ({"suffix": "de", "pages_per_site": 101}, "from 1 to 100 pages"),
    ],
    ids=str,
)
def test_a_bad_choice_leaves_nothing_behind(name, places, choice, message):
    with pytest.raises(InputError, match=message):
        add_sites(name, **choice)
    assert not Dataset.objects.filter(name=name).exists()


def test_a_choice_that_finds_nothing_says_so_and_can_be_corrected(name, places, stand_in):
    whole, stand_in.files[CLUSTER] = stand_in.files[CLUSTER], b"<html>"
    assert work_on(add_sites(name, suffix="fr")).site_choice.reason.endswith("does not list a block in line 1.")
    stand_in.files[CLUSTER] = whole
    assert work_on(add_sites(name, suffix="fr")).site_choice.reason == f"{CRAWL} has no pages under .fr."
    assert len(read_only(name, suffix="gov.uk")) == 2


def test_a_choice_waits_for_its_directory_and_fails_if_that_is_stopped(name, places):
    dataset = add_sites(name, language="de")
    assert not SiteChoice.objects.due().filter(dataset=dataset).exists()
    dataset.drop_directory()
    assert "which is incomplete" in work_on(dataset).site_choice.reason
    attach_crawl_directory(dataset, CATALOGUE, CRAWL)
    dataset.retry_failed()
    assert work_on(dataset, [DirectoryPart, SiteChoice]).sites.count() == 31


def test_retrying_a_choice_retries_its_directory(name, places, stand_in):
    stand_in.faults[next(path for path in stand_in.files if path.endswith(".parquet"))] = [refuse(404)]
    dataset = work_on(add_sites(name, language="ru"))
    assert dataset.site_choice.state == "failed"
    dataset.retry_failed()
    assert work_on(dataset, [DirectoryPart, SiteChoice]).sites.count() == 1


def test_the_cost_is_said_before_anything_starts(name, places, configure):
    configure(ATLAS_REQUEST_INTERVAL=0.55)
    said = " ".join(plan_sites(CATALOGUE, name, CRAWL, Criteria("cy")).in_words()).replace("\xa0", " ")
    assert "Up to 3 pages in Welsh from each of up to 1,000 sites" in said
    assert "about 4,000 requests, 363.3 MB and 37 minutes" in said
    assert ("list of index blocks" in said, "two columns of 2 index files" in said) == (True, True)


def real_fetches(reference_data, languages):
    for file in sorted((reference_data / "web-sample").iterdir()):
        data = file.read_bytes()
        with file.open("rb") as stream:
            for record in (records := ArchiveIterator(stream)):
                url = record.rec_headers.get("WARC-Target-URI", "")
                url = url if url.isascii() else ascii_url(url)
                if record.rec_type == "response" and url in languages:
                    start, code = records.get_record_offset(), languages[url]
                    whole = gzip.decompress(data[start : start + records.get_record_length()])
                    yield Fetch(url, whole, "" if code == "und" else langcodes.get(code).to_alpha3())


def test_real_pages_cost_no_more_than_promised(name, stand_in, reference_data, web_sample):
    languages = {row["url"]: row["language"] for row in rows(web_sample, "pages")}
    publish_crawl(stand_in, list(real_fetches(reference_data, languages)), block_lines=300, file_blocks=3)
    ingest_sites(name, language="de", sites=60)
    german = Counter(site_of_url(url).domain for url, language in languages.items() if language == "de")
    assert len(chosen := selection(name)) == 60
    assert chosen == {domain: ("read", min(3, german[domain])) for domain in chosen}
    assert all(languages[row["url"]] == row["language"] == "de" for row in rows(name, "pages"))
    assert f"from {len(german):,} with such pages" in index_of(name).manifest.provenance.source

    requests = requests_for_sites(stand_in)
    look_ups = [request.range.removeprefix("bytes=").split("-") for request in requests if "/cdx-" in request.path]
    assert len(requests) == len(look_ups) + len(urls(name))
    assert len(look_ups) <= 1.5 * 60
    two_blocks = 2 * max(int(line.split(b"\t")[3]) for line in stand_in.files[CLUSTER].splitlines())
    assert max(int(last) + 1 - int(first) for first, last in look_ups) <= two_blocks
    assert len(stand_in.requests_for(CLUSTER)) == 1
