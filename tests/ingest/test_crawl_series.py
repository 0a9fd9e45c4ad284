"""One request of several crawls, and home pages first."""

import re
from random import Random

import pytest
from django.contrib.auth.models import Permission, User

from ingest.errors import InputError, NoConsentError
from ingest.kinds.sample.request import SampleRequest
from ingest.kinds.sites.request import SitesRequest
from ingest.models import Dataset, DirectoryPart, KeptColumns, Shard, SiteChoice, StoredList
from studies.versions import changes
from tests.support.cdx import add_sites, page, publish_crawl, redirect, requests_for_sites
from tests.support.crawl_series import CRAWLS, LASTS, list_crawls, sites_in
from tests.support.in_process import add_files, ask, build_of, work_on
from tests.support.packs import pack_of, unzipped
from tests.support.pages import text_of

OLDEST, MIDDLE, NEWEST = LASTS
SITES = "/admin/ingest/dataset/add-sites/"


def start(name, request, public=False):
    return changes.submit_all(request, changes.asking_for(name, public, notify=lambda _: None))


def read(datasets):
    """Twice, since the others wait for the one that draws."""
    return [work_on(dataset, [DirectoryPart, SiteChoice, Shard]) for dataset in datasets * 2][len(datasets) :]


def sites_of(dataset):
    return list(dataset.sites.order_by("pk").values_list("domain", flat=True))


def fetched_urls(stand_in, places):
    ranges = {(request.path, request.range) for request in requests_for_sites(stand_in)}
    return {url for url, (path, at, size) in places.items() if (path, f"bytes={at}-{at + size - 1}") in ranges}


def made(name):
    return [one.name.removeprefix(name) for one in Dataset.objects.filter(name__startswith=name)]


@pytest.mark.parametrize(
    "asked", ["2021..2023", " 2021 .. 2022, latest,", f"{NEWEST},{OLDEST.lower()},2022,{OLDEST}"], ids=str
)
def test_years_and_ids_name_the_crawls(crawls, name, asked):
    datasets = start(name, SampleRequest(asked, 2, "warc", seed=3, detector="cld2"))
    assert made(name) == ["-2021-49", "-2022-49", "-2023-50"]
    assert [(one.crawl, one.seed, one.shards.count()) for one in datasets] == [(crawl, 3, 2) for crawl in LASTS]


@pytest.mark.parametrize(
    ("ending", "asked", "said"),
    [
        ("", "2020..2023", "no crawl of 2020. The crawls run from 2021 to 2023"),
        ("", "2021..9999", "no crawl of 2024"),
        ("", "2023..2021", "runs backwards. Give the earlier year first: 2021..2023"),
        ("", f"{OLDEST}..{NEWEST}", "is no range of years"),
        ("", "2021..", "is no range of years"),
        ("", ",", "names no crawl"),
        ("", "2021,soon", "Crawl not found: soon"),
        ("", f"CC-MAIN-2019-04,{NEWEST}", "no list of cc-index files for CC-MAIN-2019-04"),
        ("", ",".join(f"CC-MAIN-2020-{week}" for week in range(10, 23)), "13 crawls, and a trend has at most 12"),
        ("x" * 57, "2021..2023", "too long for a name. Before a crawl, it has room for 56 characters"),
        ("/", "2021..2023", "A name starts with"),
    ],
)
def test_a_refusal_says_why_and_starts_nothing(crawls, name, ending, asked, said):
    with pytest.raises(InputError, match=said):
        start((name + ending)[:57], SitesRequest(asked, suffix="de"))
    assert made(name) == []


def test_a_taken_name_or_one_missing_consent_refuses_all(crawls, name, crawl_files):
    taken = add_files(f"{name}-2021-49", crawl_files[:1])
    with pytest.raises(InputError, match=f"The name {name}-2021-49 is taken"):
        start(name, SampleRequest("2021..2023", 1, "warc"))
    taken.delete()
    ask(f"{name}-2021-49", SitesRequest(OLDEST, domains=["site1.de"]), public=True)
    longer = SitesRequest("2021..2023", domains=["site1.de", "site3.de"])
    with pytest.raises(NoConsentError, match=f"{name}-2021-49 is public"):  # the last to be queued
        start(name, longer)
    assert made(name) == ["-2021-49"]
    assert [one.public for one in start(name, longer, public=True)] == [True] * 3


@pytest.mark.slow
@pytest.mark.parametrize("choice", [{"suffix": "de"}, {"language": "de"}, {}], ids=str)
def test_sites_are_drawn_once_from_the_newest_and_are_the_same_in_each(crawls, name, choice):
    (alone,) = read(start(f"{name}-alone", SitesRequest(NEWEST, sites=5, seed=2, **choice)))
    datasets = read(start(name, SitesRequest("2021..2023", sites=5, seed=2, pages_per_site=2, **choice)))
    assert [sites_of(one) for one in datasets] == [sites_of(alone)] * 3
    for dataset in datasets:
        assert dict(dataset.sites.values_list("domain", "pages")) == {
            site: 2 * (site in sites_in(dataset.crawl)) for site in sites_of(alone)
        }
    assert datasets[0].sites.filter(outcome="not in this crawl").exists()
    assert bool(datasets[0].directory) == ("language" in choice)


def test_each_crawl_gets_the_lists_columns_and_its_sites_below_a_domain(crawls, name, staff):
    pasted = "Site,Country\nsite3.de,Germany\nshop.site4.de,Austria"
    staff.post(SITES, {"name": name, "crawl": "2022..2023", "domains": pasted})
    older, newer = read(list(Dataset.objects.filter(name__startswith=name)))
    assert sorted(sites_of(older)) == sorted(sites_of(newer)) == ["shop.site4.de", "site3.de"]
    assert KeptColumns.of(older) == KeptColumns.of(newer)
    assert KeptColumns.of(older).headings == ["Country"]


def test_run_again_it_resumes_and_with_more_it_keeps_its_sites(crawls, name, stand_in):
    list_crawls(stand_in, CRAWLS)
    first = read(start(name, SitesRequest("2022..2023", suffix="de", sites=2, seed=5, pages_per_site=1)))
    stand_in.requests.clear()
    again = SitesRequest("2022..2023", suffix="de")
    assert "nothing will be downloaded" in " ".join(changes.estimate(again, changes.asking_for(name)))
    assert (read(start(name, again)), requests_for_sites(stand_in)) == (first, [])
    more = read(start(name, SitesRequest("2021..2024", suffix="de", sites=6)))
    assert [sorted(sites_of(one)) for one in more] == [sites_in(NEWEST)] * 4
    assert {(one.seed, one.site_choice.pages_per_site) for one in more} == {(5, 1)}
    for alone in (SitesRequest("2021..2022", suffix="de"), SitesRequest(OLDEST, suffix="de")):
        with pytest.raises(InputError, match=f"were drawn from {NEWEST}. Ask for it together with that crawl"):
            start(name if ".." in alone.crawl else more[0].name, alone)


@pytest.mark.parametrize("asked", ["2022..2023", "2022,latest"])
def test_a_crawl_that_has_appeared_since_does_not_change_what_the_command_means(crawls, name, stand_in, asked):
    first = start(name, SampleRequest(asked, 1, "warc", detector="cld2"))
    list_crawls(stand_in, [*LASTS, "CC-MAIN-2023-52"])
    StoredList.objects.all().delete()
    assert start(name, SampleRequest(asked, 1, "warc")) == first


def test_if_the_draw_fails_the_others_say_so_and_asking_again_mends_all(crawls, name, stand_in):
    cluster = stand_in.files.pop(path := f"cc-index/collections/{NEWEST}/indexes/cluster.idx")
    request = SitesRequest("2022..2023", suffix="de", sites=2, pages_per_site=1)
    older, newer = read(start(name, request))
    assert f"but {newer} could not draw them" in older.site_choice.reason
    stand_in.files[path] = cluster
    older, newer = read(start(name, request))
    assert sites_of(older) == sites_of(newer) != []
    newer.delete()
    assert [sites_of(one) for one in read(start(name, request))] == [sites_of(older)] * 2


@pytest.mark.slow
def test_a_version_says_where_its_sites_are_from_and_how_to_make_it_again(crawls, name):
    older, _ = read(start(name, SitesRequest("2022..2023", suffix="de", sites=3)))
    manifest = build_of(work_on(older)).manifest
    assert manifest.provenance.sites == (
        "chosen sites: up to 3 pages under .de (the home page first) from each of 3 domains, drawn with seed 0 from 6 "
        "with such pages in the crawl 2023-50"
    )
    said = unzipped(pack_of(older.name))["README.txt"].decode()
    assert re.search(rf"ingest {older}-again --crawl {MIDDLE},{NEWEST} --suffix de .* --home-page\n", said)


@pytest.mark.slow
def test_the_admin_shows_one_cost_and_one_progress_and_ends_on_the_trend(crawls, name, staff):
    form = {"name": name, "crawl": NEWEST, "crawls": "2021..2023", "domains": "site3.de\nsite4.de", "seed": 0}
    estimate = text_of(staff.get(SITES, form), "#estimate")
    assert "This makes 3 new datasets, which only staff will see. This asks the same of 3 crawls:" in estimate
    # Three lists of blocks, and in each crawl two sites of three records and 1.2 blocks.
    assert f"In all, expect up to about {(3 * 125e6 + 6 * (3 * 35e3 + 1.2 * 230e3)) / 2**20:.1f} MB" in " ".join(
        estimate.split()
    )
    assert "press Start again" in staff.post(SITES, form | {"standing": "new"}).text
    assert made(name) == []
    progress = staff.post(SITES, form | {"standing": "new new new"}).url
    assert progress == f"/admin/ingest/dataset/series/{name}/?onward=1"
    datasets = list(Dataset.objects.filter(name__startswith=name))
    assert "Working: 0 of 3 crawls finished." in text_of(staff.get(progress))
    assert "Incomplete: 0 of 3" in text_of(staff.post(progress, {"control": "cancel"}, follow=True))
    staff.post(progress, {"control": "retry_failed"})
    for dataset in read(datasets):
        work_on(dataset)
    trend = f"/d/{name}-2023-50/compare/?with={name}-2021-49,{name}-2022-49"
    assert f'<a href="{trend}" data-onward>' in staff.get(progress).text
    assert staff.get(trend).status_code == 200
    assert progress.partition("?")[0] in staff.get(f"/admin/ingest/dataset/{datasets[0].pk}/change/").text
    more = text_of(staff.get(SITES, {"extend": datasets[0].name}), "#estimate")
    assert ("which stay private" in more, "nothing will be downloaded" in more) == (True, True)


def test_staff_who_may_only_add_change_no_dataset_of_a_series(crawls, name, visitor):
    start(name, SitesRequest("2021,2023", suffix="de"))
    user = User.objects.create(username=name, is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename__in=["add_dataset", "view_dataset"]))
    visitor.force_login(user)
    assert visitor.post(SITES, {"name": name, "crawl": "2021..2023", "suffix": "de"}).status_code == 403
    assert visitor.post(f"/admin/ingest/dataset/series/{name}/", {"control": "publish"}).status_code == 403
    assert (made(name), Dataset.objects.filter(name__startswith=name, public=True).count()) == (
        ["-2021-49", "-2023-50"],
        0,
    )


@pytest.mark.parametrize("seed", range(3))
def test_the_home_page_comes_first_wherever_the_blocks_are_cut(name, stand_in, own_directory, seed):
    random, fetches, homes = Random(seed), [], {}
    for site in (f"site{number}.org" for number in range(12)):
        paths = [f"{random.choice(['', 'a.', 'www.'])}{site}/{n}" for n in range(random.choice([2, 3, 40]))]
        forms = random.sample([f"https://{site}/", f"https://www.{site}/", f"http://{site}/"], random.randint(0, 2))
        near_misses = [f"https://{site}/?lang=en", f"https://a.{site}/", f"https://{site}:8443/"]
        fetches += [*map(page, [*(f"https://{path}" for path in paths), *forms, *near_misses])]
        fetches.append(redirect(f"http://www.{site}/"))
        homes[site] = forms
    places = publish_crawl(stand_in, fetches, block_lines=5)
    dataset = work_on(add_sites(name, domains=list(homes), pages_per_site=2, home_page=True), [SiteChoice, Shard])
    fetched = fetched_urls(stand_in, places)
    assert {site: len(fetched & set(forms)) for site, forms in homes.items()} == {
        site: min(1, len(forms)) for site, forms in homes.items()
    }
    assert set(dataset.sites.values_list("pages", flat=True)) == {2}


def test_home_pages_are_not_added_to_sites_that_were_read_without(name, places, own_directory):
    work_on(add_sites(name, domains=["long.org"]), [SiteChoice])
    with pytest.raises(InputError, match="was read without home pages first"):
        add_sites(name, domains=["long.org"], home_page=True)
