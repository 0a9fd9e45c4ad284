"""`sites` and `groups` against a count by hand. tests/spark holds Spark to the same."""

import re

import pytest
from scipy.stats import binomtest

from ingest.models import AdvisoryList
from tests.support.advisories import import_small_advisories
from tests.support.grouped_crawls import World
from tests.support.in_process import ingest, rows, select, write_files
from tests.support.pages import link_named, text_of

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=[1, 2])
def counted(request, tmp_path_factory):
    """A crawl, and its slice by a list. The second is counted in groups of domains, as a large one would be."""
    world, folder, name = World(request.param), tmp_path_factory.mktemp("grouped"), f"grouped-{request.param}"
    import_small_advisories(folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("studies.builds.engines.duckdb_engine.GROUP_PAGES", [1000, 120][request.param - 1])
        whole = ingest(name, write_files(folder, world.files()))
        listed = world.slice(f"{name}-listed", whole)
    AdvisoryList.objects.all().delete()
    yield world, whole.name, listed.name
    listed.delete()
    whole.delete()


def test_every_grouping_and_condition_of_a_list(counted):
    world, _, listed = counted
    world.check(listed, is_listed=True)


def test_every_grouping_and_condition_without_a_list(counted):
    world, whole, _ = counted
    world.check(whole, is_listed=False)


def test_intervals_are_wilsons_over_sites_and_the_highest_share_comes_first(counted):
    found = rows(counted[2], "groups", by="country", owner="Google")
    *read, unread = found
    for row in read:
        expected = binomtest(row["matching"], row["sites"]).proportion_ci(method="wilson")
        assert [row["share_low"], row["share_high"]] == pytest.approx([100 * end for end in expected], abs=0.01)
    assert [row["share"] for row in read] == sorted((row["share"] for row in read), reverse=True)
    assert (unread["group"], unread["share"], unread["share_low"], unread["share_high"]) == (
        "Atlantis",
        None,
        None,
        None,
    )


def test_a_group_leads_to_as_many_sites_as_it_counts(counted):
    for by in ("Country", "language", "suffix", "type"):
        asked = {"by": by, "category": "tracking"}
        for row in rows(counted[2], "groups", **asked):
            group = row["group"] or "(blank)"
            sites = [select(counted[2], "sites", **asked, group=group, which=one).count() for one in ("", "others")]
            assert (sites, row["thin"]) == ([row["matching"], row["sites"] - row["matching"]], row["sites"] < 5)


@pytest.mark.parametrize("language", ["", "de"])
def test_which_sites_load_what_counts_the_sites_that_it_lists(counted, visitor, language):
    world, _, listed = counted
    chosen = {
        site: kept
        for site, pages in world.pages_by_site(is_listed=True).items()
        if (kept := [page for page in pages if language in ("", page.language)])
    }
    loading = [
        site for site, pages in chosen.items() if any(load.library == "Swiper" for page in pages for load in page.loads)
    ]
    page = visitor.get(f"/d/{listed}/scripts/sites/", {"library": "Swiper", "language": language})
    assert re.search(rf"at least {len(loading)} of {len(chosen)} sites[^,]* \(", text_of(page, "#finding"))
    assert text_of(visitor.get(link_named(page, min(loading))), "h1") == min(loading)
