"""Which sites and pages a language, a suffix or a list chooses."""

from collections import Counter
from urllib.parse import urlsplit

import pytest

from ingest.errors import InputError
from ingest.models import Dataset, DirectoryPart, SiteChoice
from ingest.sources.source import Source
from studies.builds.errors import NotInDataError
from studies.versions.changes import remove_shards
from tests.support.archives import response
from tests.support.cdx import CLUSTER, Fetch, add_sites, ingest_sites, page, publish_crawl, requests_for_sites
from tests.support.chosen_sites import GERMAN_SITES, read_only, selection, urls
from tests.support.in_process import (
    add_files,
    attach_file_directory,
    build_of,
    export,
    keyed,
    rows,
    run_study,
    work_on,
    write_files,
)
from tests.support.pages import text_of
from tests.support.web_graphs import CRAWL

pytestmark = pytest.mark.usefixtures("own_directory")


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
    assert build_of(name).manifest.skipped == {}
    look_ups = [request for request in requests_for_sites(stand_in) if "/cdx-" in request.path]
    assert len(requests_for_sites(stand_in)) - len(look_ups) == len(urls(name)) == 31
    assert len(look_ups) <= 1.5 * len(listed)
    assert not [request for request in stand_in.requests if "/table/" in request.path]

    said = f"{CRAWL}; chosen sites: up to 20 pages, drawn with seed 0, from each of the 8 domains on a list"
    for path in ("", "scripts/", "suffixes/?same=1", "tables/pages/"):
        assert said in text_of(visitor.get(f"/d/{name}/{path}"), "#chosen")
    assert said in text_of(visitor.get(f"/d/{name}/top-libraries/embed"), "figcaption")
    assert "8 sites: 4 read, 2 not in this crawl, 2 with no matching page." in text_of(visitor.get(f"/d/{name}/"))
    with pytest.raises(InputError, match="A scaling study needs random files"):
        run_study(name)
    assert "Run the study" not in text_of(visitor.get(f"/d/{name}/graph/"))
    with pytest.raises(InputError, match="holds chosen sites, not files"):
        remove_shards(dataset.shards.all())


@pytest.mark.slow
def test_language_shares_wait_for_a_directory_which_one_button_adds(name, places, visitor, staff):
    dataset = ingest_sites(name, domains=GERMAN_SITES[:4])
    with pytest.raises(NotInDataError, match=f"would lean.*import_languages {name} --crawl {CRAWL}"):
        rows(name, "language-pairs")
    assert keyed(name, "languages", "language", "pages incoming outgoing coverage")["de"] == (9, None, None, None)
    assert "would lean" in text_of(visitor.get(f"/d/{name}/tables/languages/"))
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
    assert (dataset.directory.crawl, build_of(name).manifest.is_sample) == (CRAWL, False)
    assert keyed(name, "language-pairs", "source target", "pairs")["de", "en"] == 10
    assert read_only(f"{name}-ru", language="ru") == {"huge.org": ("read", 3)}


@pytest.mark.slow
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
    monkeypatch.setattr("ingest.kinds.sites.candidates.MAX_SCANNED_BLOCKS", 10 if is_small else 0)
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


@pytest.mark.slow
def test_the_same_seed_gives_the_same_pages_and_more_sites_keep_those_that_were_read(name, places, stand_in):
    ingest_sites(whole := f"{name}-whole", domains=GERMAN_SITES, sites=28, seed=5)
    ingest_sites(name, domains=GERMAN_SITES, sites=10, seed=5)
    assert Counter(state for state, _ in selection(name).values()) == {"read": 10, "not drawn": 20}
    assert "from each of 10 domains, drawn with seed 5 from 30 on a list" in build_of(name).manifest.provenance.source
    first, stand_in.requests[:] = urls(name), []
    ingest_sites(name, domains=GERMAN_SITES, sites=28)
    assert (export(name, "pages"), selection(name)) == (export(whole, "pages"), selection(whole))
    assert sum(".warc.gz" in request.path for request in stand_in.requests) == len(urls(name)) - len(first)
    assert not stand_in.requests_for(CLUSTER)

    stand_in.requests.clear()
    assert (build_of(ingest_sites(name, domains=GERMAN_SITES)).version, requests_for_sites(stand_in)) == (2, [])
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


def test_the_record_decides_where_an_index_gives_no_status_or_type(name, stand_in):
    moved, picture = "https://a.org/moved", "https://b.org/a.png"
    others = [
        Fetch(moved, response("", moved, "301 Moved")),
        Fetch(picture, response("PNG", picture, headers={"Content-Type": "image/png"})),
    ]
    publish_crawl(stand_in, [one._replace(status="") for one in [page("https://a.org/"), *others]])
    ingest_sites(name, domains=["a.org", "b.org"])
    assert [row["url"] for row in rows(name, "pages")] == ["https://a.org/"]
    assert dict(Dataset.objects.get(name=name).sites.values_list("domain", "pages")) == {"a.org": 1, "b.org": 0}


def test_a_large_sites_language_is_found_on_its_main_host(name, stand_in):
    fetches = [page(f"https://www.uni.org/{n}", "de") for n in range(3)]
    publish_crawl(stand_in, fetches + [page(f"https://dept.uni.org/{n}") for n in range(90)])
    assert read_only(name, language="de") == {"uni.org": ("read", 3)}


def test_a_draw_from_a_list_is_among_those_that_have_the_language(name, places):
    ingest_sites(name, language="de", domains=[*GERMAN_SITES[:3], "long.org", "absent.org"], sites=2)
    assert Counter(state for state, _ in selection(name).values()) == {"read": 2, "not drawn": 1, "no matching page": 2}
    assert build_of(name).manifest.provenance.source.endswith(
        "2 domains, drawn with seed 0 from 3 eligible on a list of 5"
    )


def test_more_sites_leave_a_directory_of_ones_own_in_place(name, places, tmp_path):
    dataset = work_on(add_sites(name, language="de", sites=1), [DirectoryPart, SiteChoice])
    attach_file_directory(dataset, Source(str(*write_files(tmp_path, {"mine.csv": b"long.org,fr"}))), patience=1)
    dataset = work_on(add_sites(name, language="de", sites=2), [SiteChoice])
    assert (dataset.sites.count(), str(dataset.directory)) == (2, "mine.csv")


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
