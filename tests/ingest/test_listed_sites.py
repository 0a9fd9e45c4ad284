"""Sites below a domain and a list's own columns, from the request to the build."""

import io
from collections import Counter
from random import Random
from urllib.parse import urlsplit

import pytest

from ingest.errors import InputError, NoConsentError
from ingest.formats.site_lists import ListColumns
from ingest.kinds.sites.request import SitesRequest
from ingest.kinds.slice.request import SliceRequest
from ingest.models import Dataset, KeptColumns
from studies.builds.recipe import stored_recipe
from studies.versions.changes import asking_for, reindex
from studies.versions.publishing import publish
from tests.support.archives import response
from tests.support.cdx import add_sites, ingest_sites, page, publish_crawl, robots
from tests.support.chosen_sites import read_only, selection, urls
from tests.support.in_process import ask, build_of, cut, ingest, keyed, rows, stored_rows, work_on, write_files
from tests.support.listed_sites import longest_entry, random_hosts, random_list
from tests.support.packs import open_as, pack_of, sealed, unzipped, with_json
from tests.support.pages import text_of
from tests.support.web_graphs import CRAWL

pytestmark = pytest.mark.usefixtures("own_directory")

COUNTRIES = ListColumns(["Country"], {"absent.org": ["Narnia"], "cs.ox.ac.uk": ["England"], "site0.de": [None]})
PASTED = "Country\tWebsite\nNarnia\tabsent.org\nEngland\thttps://www.cs.ox.ac.uk/\n\tsite0.de\n"


def entries(name, version=None):
    return {one.site: (one.pages, *one.cells) for one in stored_recipe(build_of(name, version).folder).sites}


def subsites(name):
    return {tuple(row) for row in stored_rows(build_of(name))["subsites"]}


def choose(name, columns=COUNTRIES, public=False):
    return work_on(ask(name, SitesRequest(CRAWL, domains=sorted(COUNTRIES.cells), columns=columns), public))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("language", [None, "de"])
def test_each_listed_site_gets_its_own_pages(name, stand_in, seed, language):
    random = Random(seed)
    hosts = random_hosts(random)
    languages = {f"https://{host}/{n}": random.choice(["de", "en"]) for host in hosts for n in range(2)}
    publish_crawl(stand_in, [page(url, one) for url, one in languages.items()], block_lines=40)
    listed = random_list(random)
    wanted = [url for url in languages if language in (None, languages[url])]
    counts = Counter(longest_entry(urlsplit(url).hostname, listed) for url in wanted)
    read = read_only(name, domains=listed, language=language, pages_per_site=100)
    assert {site: pages for site, (_, pages) in read.items()} == {site: counts[site] for site in listed}


def test_a_site_is_found_among_the_blocks_of_those_that_are_listed_below_it(name, stand_in, light_builds):
    sizes = {"a.bund.de": 30, "bfdi.bund.de": 30, "bsi.bund.de": 30, "www.bund.de": 1, "a.gv.org": 50, "z.gv.org": 1}
    publish_crawl(stand_in, [page(f"https://{host}/{n}") for host, size in sizes.items() for n in range(size)])
    ingest_sites(name, domains=["a.bund.de", "bfdi.bund.de", "bsi.bund.de", "bund.de", "a.gv.org", "gv.org"])
    assert Counter(urlsplit(url).hostname for url in urls(name)) == {host: min(3, size) for host, size in sizes.items()}
    assert selection(name)["bund.de"] == ("read", 1)
    assert subsites(name) == {(host, host) for host in ("a.bund.de", "bfdi.bund.de", "bsi.bund.de", "a.gv.org")}
    assert (
        build_of(name).facts["crawled_domains"],
        "the 6 sites on a list" in build_of(name).manifest.provenance.sites,
    ) == (2, True)


@pytest.mark.parametrize("small", ["b", "d", "f"])
@pytest.mark.parametrize("size", [29, 32])  # with 32, its robots.txt starts a block, and its page ends the one before
def test_a_small_host_is_found_between_large_listed_sites(name, stand_in, small, size):
    large = [f"{letter}.bund.de" for letter in "aceg"]
    fetches = [page(f"https://{host}/{n}") for host in large for n in range(size - (host == "a.bund.de"))]
    publish_crawl(stand_in, [*fetches, page(f"https://{small}.bund.de/"), robots(f"{small}.bund.de")])
    assert read_only(name, domains=[*large, "bund.de"])["bund.de"] == ("read", 1)


def test_a_longer_list_cannot_part_a_site_that_was_read(name, places):
    read_only(name, domains=["huge.org", "cs.ox.ac.uk"])
    with pytest.raises(InputError, match=r"has read ru\.huge\.org as a part of huge\.org"):
        add_sites(name, domains=["huge.org", "cs.ox.ac.uk", "ru.huge.org"])
    read = read_only(name, domains=["huge.org", "cs.ox.ac.uk", "ox.ac.uk"])
    assert (read["cs.ox.ac.uk"], read["ox.ac.uk"]) == (("read", 2), ("read", 1))


@pytest.mark.slow
def test_slices_of_a_random_crawl_by_random_lists_agree_with_brute_force(name, tmp_path, visitor):
    random = Random(1)
    pages = [f"https://{host}/{number}" for host in random_hosts(random) for number in range(random.randint(1, 3))]
    parent = ingest(
        name,
        write_files(
            tmp_path, {"a.warc": b"".join(response("<script src=//cdn.net/a.js></script>", url) for url in pages)}
        ),
    )
    assert subsites(name) == set()
    for number in range(3):
        listed = random_list(random)
        sites = {url: site for url in pages if (site := longest_entry(urlsplit(url).hostname, listed))}
        cut(part := f"{name}-{number}", parent, domains=listed)
        assert sorted(urls(part)) == sorted(sites)
        assert entries(part) == {site: (count,) for site, count in Counter(sites.values()).items()}
        below = {(urlsplit(url).hostname.removeprefix("www."), site) for url, site in sites.items()}
        assert subsites(part) == {(host, site) for host, site in below if site.count(".") > 1}
        counts = Counter(sites.values())
        assert keyed(part, "site-scripts", "site", "pages") == counts
        for site in listed:
            assert sum(row["pages"] for row in rows(part, "site-scripts", site=f"www.{site}")) == counts[site]
    assert build_of(part).manifest.provenance.slice == "a slice: only the pages on listed sites"
    site = max(counts, key=len)
    assert text_of(visitor.get(f"/d/{part}/scripts/sites/?site={site}"), "tbody tr").startswith(site)


@pytest.mark.slow
def test_columns_are_kept_until_a_list_replaces_them_and_are_published_only_by_consent(
    name, places, light_builds, visitor
):
    dataset = choose(name)
    assert entries(name) == {"absent.org": (0, "Narnia"), "cs.ox.ac.uk": (2, "England"), "site0.de": (1, None)}
    assert (build_of(choose(name, columns=None)).version, build_of(name).manifest.headings) == (1, ["Country"])
    assert build_of(choose(name, ListColumns())).manifest.headings == []
    publish(dataset)
    assert [visitor.get(f"/d/{name}/dataset.atlas?v={version}").status_code for version in (1, 2)] == [404, 200]
    with pytest.raises(NoConsentError):
        choose(name)
    assert build_of(choose(name, public=True)).is_public
    assert (build_of(choose(name)).version, build_of(name).manifest.headings) == (3, ["Country"])


@pytest.mark.slow
def test_a_slice_takes_its_parents_sites_but_only_its_own_columns_and_a_pack_takes_both(name, places, tmp_path):
    parent = choose(f"{name}-parent")
    cut(name, parent, suffix="uk")
    assert (entries(name), subsites(name)) == ({"cs.ox.ac.uk": (2,)}, {("cs.ox.ac.uk", "cs.ox.ac.uk")})
    texts = b"".join(unzipped(pack_of(name, pages=True)).values())
    assert [word for word in (b"Country", b"England", b"absent.org") if word in texts] == []

    own = ListColumns(["Kind"], {"ox.ac.uk": ["school"], "unread.org": ["shop"]})
    part = cut(f"{name}-own", parent, domains=sorted(own.cells), columns=own)
    assert (entries(part), subsites(part)) == ({"ox.ac.uk": (2, "school"), "unread.org": (0, "shop")}, set())
    with pytest.raises(NoConsentError):
        ask(
            part.name, SliceRequest(parent, domains=sorted(own.cells), columns=ListColumns(["Other"], own.cells)), False
        )

    files = unzipped(data := pack_of(part.name, pages=True))
    assert files["domains.txt"] == b"domain\tKind\nox.ac.uk\tschool\nunread.org\tshop\n"
    reindex(copy := open_as(f"{name}-copy", data, tmp_path))
    build = build_of(work_on(copy))
    assert (build.version, build.is_public, build.manifest.headings, entries(copy)) == (
        2,
        True,
        ["Kind"],
        entries(part),
    )
    forgeries = {
        "cannot name columns": with_json(files, "manifest.json", lambda one: one.update(headings=["Pages"])),
        "do not fit their headings": with_json(files, "recipe.json", lambda one: one["sites"][0].update(cells=[])),
    }
    for message, forged in forgeries.items():
        with pytest.raises(InputError, match=message):
            open_as(f"{name}-forged", sealed(forged), tmp_path)


def test_the_form_keeps_a_pasted_or_uploaded_table_and_says_who_sees_it(name, places, staff):
    url, form = "/admin/ingest/dataset/add-sites/", {"name": name, "crawl": CRAWL, "domains": PASTED + "x\tintranet"}
    assert "line 5: 'intranet' is not a domain" in text_of(staff.post(url, form), "#estimate")
    form |= {"skip_bad_lines": "on"}
    said = text_of(staff.post(url, form | {"preview": "1"}), "#estimate")
    assert "Passed over 1 bad line" in said
    assert "These columns of the list are kept: 'Country'. A public dataset shows them to everyone" in said

    as_text = "domain\tCountry\nabsent.org\tNarnia\ncs.ox.ac.uk\tEngland\nsite0.de\t\n"
    upload = {"domains": "", "list_file": io.BytesIO(PASTED.encode()), "sites": "0"}
    assert as_text in staff.post(url, form | upload).text
    assert staff.post(url, form).status_code == 302
    assert KeptColumns.of(dataset := Dataset.objects.get(name=name)) == COUNTRIES
    assert SitesRequest.initial_for(dataset)["domains"] == as_text


def test_a_command_reads_its_list_with_its_options(tmp_path):
    said = []
    (file,) = write_files(tmp_path, {"list.tsv": f"{PASTED}x\tintranet".encode()})
    given, asking = {"crawl": CRAWL, "skip_bad_lines": True}, asking_for("new", notify=said.append)
    request = SitesRequest.from_command(given | {"domains": str(file)}, asking)
    assert (request.domains, request.columns) == (sorted(COUNTRIES.cells), COUNTRIES)
    assert "list.tsv, line 5: 'intranet' is not a domain" in said[0]
    with pytest.raises(InputError, match="--skip-bad-lines is for a list"):
        SitesRequest.from_command(given | {"sites": 5}, asking)
