"""Site types against brute force, on a seeded crawl whose pages leave the model no doubt."""

from collections import Counter
from statistics import mean, median

import pyarrow.parquet as pq
import pytest
from django.core.management import CommandError, call_command

from ingest import storage
from ingest.errors import InputError
from studies.builds.errors import NotInDataError, NotInVersionError
from studies.registry import CHARTS, TABLES
from studies.versions.changes import reindex, reread
from tests.support.in_process import build_of, cut, export, ingest, keyed, rows, run_study, work_on
from tests.support.manifests import change_manifest, stored_manifest
from tests.support.pages import in_view, text_of
from tests.support.typed_crawls import BY_SUFFIX, CRAWLED, ONLY_LINKED, PAGES, SCRIPTS


def prevailing(types):
    votes = Counter(one for one in types if one)
    return next((one for one, count in votes.items() if 5 * count >= 3 * votes.total()), "und")


LINKS = {(page.domain, target) for page in PAGES for target in page.linked if target != page.domain}
HOST_TYPES = {host: kind or "und" for host, kind in ONLY_LINKED.items()} | {
    page.host: CRAWLED[page.domain] or prevailing(one.type for one in PAGES if one.host == page.host) for page in PAGES
}
DOMAIN_TYPES = {
    domain: kind or prevailing(HOST_TYPES[page.host] for page in PAGES if page.domain == domain)
    for domain, kind in BY_SUFFIX.items()
}


def test_hosts_and_domains_have_the_type_of_their_suffix_or_of_most_of_their_pages(typed):
    assert len(set(HOST_TYPES.values())) == 8
    assert keyed(typed, "hosts", "host", "type") == HOST_TYPES
    assert keyed(typed, "domains", "domain", "type") == DOMAIN_TYPES
    assert keyed(typed, "hosts", "host", "type", type="shop") == {h: t for h, t in HOST_TYPES.items() if t == "shop"}


def test_the_hosts_and_pages_of_each_type(typed):
    hosts = Counter(HOST_TYPES[host] for host in {page.host for page in PAGES})
    pages, linked = Counter(HOST_TYPES[page.host] for page in PAGES), Counter(map(HOST_TYPES.get, ONLY_LINKED))
    assert keyed(typed, "site-types", "type", "hosts pages linked_hosts host_share page_share") == {
        one: (count, pages[one], linked[one], 100 * count / hosts.total(), 100 * pages[one] / len(PAGES))
        for one, count in hosts.items()
    }


def test_that_a_type_is_an_estimate_is_in_view_wherever_one_is(typed, visitor, name):
    study, domain = run_study(typed, sizes="2").pk, next(one for one, kind in DOMAIN_TYPES.items() if kind == "shop")
    cut(name, typed, type="shop")
    of_study = f"?study={study}&colour=type"
    parts = {
        "": ".card:has(a[href$='types/'])",
        "types/": ".finding",
        f"domains/{domain}/": "main",
        f"graph/{study}/networks/?colour=type": "section:has(iframe)",
        f"communities-3d/embed{of_study}": "figure",
        **{f"{chart}/embed": "figure" for chart in CHARTS if chart.endswith("-by-type")},
        **{f"tables/{key}/": "thead" for key, table in TABLES.items() if "type" in table.definitions},
    }
    assert len(parts) == 15
    for path, part in parts.items():
        assert "estimate" in in_view(visitor.get(f"/d/{typed}/{path}"), part), path
    for path, part in {"scripts/": "#chosen", "top-libraries/embed": "figure"}.items():
        assert "The type shop is a model's estimate" in in_view(visitor.get(f"/d/{name}/{path}"), part)


def test_a_slice_by_type_has_no_shares_of_types(typed, visitor, name):
    cut(name, typed, type="shop")
    found = keyed(name, "site-types", "type", "hosts host_share page_share")
    assert found.pop("shop") == (keyed(typed, "site-types", "type", "hosts")["shop"], None, None)
    assert set(found.values()) == {(None, None, None)}
    assert "%" not in text_of(visitor.get(f"/d/{name}/types/"), ".finding")
    assert visitor.get(f"/d/{name}/hosts-by-type/embed").status_code == 404


def test_degrees_by_type_are_those_of_the_crawled_domains(typed):
    found = rows(typed, "type-degrees")
    assert {row["type"] for row in found} == {DOMAIN_TYPES[domain] for domain in CRAWLED}
    for row in found:
        domains = [domain for domain in CRAWLED if DOMAIN_TYPES[domain] == row["type"]]
        assert row["domains"] == len(domains)
        for end, direction in enumerate(["out", "in"]):
            degrees = [sum(link[end] == domain for link in LINKS) for domain in domains]
            assert row[f"mean_{direction}_degree"] == pytest.approx(mean(degrees))
            assert row[f"median_{direction}_degree"] == median(degrees)


def test_libraries_by_type(typed):
    expected = {}
    for kind in set(HOST_TYPES.values()):
        pages = [page for page in PAGES if HOST_TYPES[page.host] == kind]
        for library in {*SCRIPTS.values(), "MediaWiki"}:
            if using := [page.host for page in pages if library in page.libraries]:
                shares = 100 * len(set(using)) / len({page.host for page in pages}), 100 * len(using) / len(pages)
                expected[kind, library] = (len(set(using)), len(using), *shares)
    assert keyed(typed, "type-libraries", "type library", "hosts pages host_share page_share") == expected


def test_a_slice_by_type_has_all_pages_of_such_hosts_and_keeps_its_parents_types(typed, name):
    part = cut(name, typed, type="forum")
    assert Counter(row["host"] for row in rows(name, "pages")) == Counter(
        page.host for page in PAGES if HOST_TYPES[page.host] == "forum"
    )
    assert "only the pages on sites of type forum" in build_of(part).manifest.provenance.source
    assert keyed(name, "hosts", "host", "type").items() <= HOST_TYPES.items()


def test_a_slice_keeps_a_type_that_its_own_pages_would_not_give(typed, name):
    german = [page for page in PAGES if page.language == "de"]
    alone = {page.host: prevailing(one.type for one in german if one.host == page.host) for page in german}
    assert any(HOST_TYPES[host] in ("und", "shop", "company") and kind != "und" for host, kind in alone.items())
    assert keyed(cut(name, typed, language="de"), "hosts", "host", "type").items() <= HOST_TYPES.items()


def test_the_command_refuses_an_unknown_type(typed, name):
    with pytest.raises(CommandError, match="invalid choice: 'blog'"):
        call_command("slice", name, typed.name, "--type", "blog")


def test_the_pages_state_the_counts_and_a_domains_type(typed, visitor):
    hosts = Counter(HOST_TYPES[host] for host in {page.host for page in PAGES})
    for path in ("", "types/"):
        text = text_of(visitor.get(f"/d/typed/{path}"))
        assert f"{hosts.total() - hosts['und']} of the {hosts.total()} hosts examined" in text
        assert f"{hosts['shop']} shops" in text
    forum = next(domain for domain, kind in DOMAIN_TYPES.items() if kind == "forum")
    assert "Its type is forum, by a model's estimate. A type describes the pages sampled" in text_of(
        visitor.get(f"/d/typed/domains/{forum}/")
    )
    assert "Its type is government, by its suffix." in text_of(visitor.get("/d/typed/domains/army.mil/"))
    assert "Its type is" not in text_of(visitor.get("/d/typed/domains/edu.com/"))


@pytest.mark.slow
def test_with_one_old_page_table_types_are_not_in_the_data_until_it_is_reread(typed, typed_files, name, visitor):
    dataset = ingest(name, typed_files)
    old = dataset.shards.order_by("source")[0]
    pq.write_table(pq.read_table(path := storage.address(old.page_table)).drop_columns("traits"), path)
    dataset.shards.filter(pk=old.pk).update(page_table_version=1)
    reindex(dataset)
    assert set(keyed(work_on(dataset), "hosts", "host", "type").values()) == {None}
    for table, values in (("site-types", {}), ("domains", {"type": "shop"})):
        with pytest.raises(NotInDataError, match=f"not in this data.*crawl-atlas reread {name}"):
            rows(name, table, **values)
    assert f"crawl-atlas reread {name}" in text_of(visitor.get(f"/d/{name}/types/"))
    with pytest.raises(InputError, match=f"crawl-atlas reread {name}"):
        cut(f"{name}-part", dataset, type="shop")

    reread(dataset)
    assert export(work_on(dataset), "site-types") == export(typed, "site-types")


def test_a_build_from_before_types_lacks_them_and_its_slice_finds_its_own(typed_files, name):
    dataset = ingest(name, typed_files[:1])
    types, manifest = keyed(name, "hosts", "host", "type"), stored_manifest(name)
    del manifest["products"]["site_types"], manifest["columns"]["hosts"]["type"]
    change_manifest(name, **manifest)

    assert export(name, "hosts").splitlines()[0].endswith(b"language_source")
    for table, values in (("site-types", {}), ("hosts", {"type": "shop"})):
        with pytest.raises(NotInVersionError, match=f"crawl-atlas reindex {name}"):
            rows(name, table, **values)
    assert f"crawl-atlas reindex {name}" in cut(f"{name}-shops", dataset, type="shop").slice.reason
    assert keyed(cut(f"{name}-all", dataset, domains=sorted(CRAWLED)), "hosts", "host", "type") == types
