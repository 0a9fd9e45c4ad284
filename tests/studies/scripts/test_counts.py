"""Every table of the JavaScript study, against brute force."""

from collections import Counter
from itertools import cycle, permutations, product
from random import Random

import pytest

from studies.builds.errors import NotInDataError
from studies.scripts.tables.hosts import describe_exposure
from studies.scripts.tables.search import EXAMPLES, matching_pages, unseen_terms
from studies.tables.parameters import ParameterError, join_list
from studies.versions.changes import reindex
from tests.support.archives import response
from tests.support.in_process import build_of, cut, export, ingest, keyed, rows, select, work_on, write_files
from tests.support.known_loads import as_wat_shows, chosen, files, libraries, loads, needs_of, page_choices, tags, tally
from tests.support.random_crawls import WIDGETS, domain_of


def per_use(detail):
    return lambda page: [(load.library, detail(page, load)) for load in loads(page) if load.library]


TOP_LISTS = {
    "libraries": ("library", libraries),
    "script-files": ("file", files),
    "unrecognised-scripts": ("file", lambda page: [x.file for x in tags(page) if x.file and not x.library]),
    "script-urls": ("url", lambda page: [f"{x.scheme}://{x.host}{x.path}" for x in tags(page) if x.external]),
    "script-hosts": ("host", lambda page: [load.host for load in loads(page) if load.external]),
    "script-owners": ("owner", lambda page: ["Google" for load in loads(page) if "google" in load.host]),
    "script-protocols": ("protocol", lambda page: [load.protocol for load in tags(page)]),
    "widgets": ("widget", lambda page: [WIDGETS[address] for address in page.widgets if address in WIDGETS]),
}
TALLIES = TOP_LISTS | {
    "library-ways": ("library how", per_use(lambda _, load: load.how)),
    "library-versions": ("library version", per_use(lambda _, load: load.version)),
    "library-hosts": (
        "library host",
        lambda page: [(x.library, x.host if x.external else None) for x in loads(page) if x.library and x.host],
    ),
    "library-languages": ("library language", per_use(lambda page, _: page.language)),
    "library-tlds": ("library tld", per_use(lambda page, _: page.host.rpartition(".")[2])),
    "library-pairs": ("library other", lambda page: permutations(libraries(page), 2)),
    "file-pairs": ("file other", lambda page: permutations(files(page), 2)),
}
ONLY = {"script-owners": {"q": "google"}}
both_items = pytest.mark.parametrize(("item", "items_of"), [("library", libraries), ("file", files)])


@pytest.mark.parametrize("table", ["libraries", "library-pairs", "library-versions"])
def test_wat_counts_tags_and_a_generator_with_what_they_imply(known, table):
    (crawl, _, wat), (columns, keys_of) = known, TALLIES[table]
    assert keyed(wat, table, columns, "pages domains") == tally(map(as_wat_shows, crawl), keys_of)


def test_a_pair_is_marked_if_one_needs_the_other(known):
    def is_dependency(one, other):
        return one in needs_of(other) or other in needs_of(one)

    for name in known[1:]:
        pairs = keyed(name, "library-pairs", "library other", "dependency")
        assert pairs == {pair: is_dependency(*pair) for pair in pairs}
        assert pairs["jQuery", "jQuery UI Touch Punch"]
        for having, choice in product([["jQuery"], ["Next.js", "WordPress"]], [{}, {"suffix": "com"}]):
            found = keyed(name, "library-search", "library", "dependency", having=",".join(having), **choice)
            assert found == {other: any(is_dependency(one, other) for one in having) for other in found}


@pytest.mark.parametrize("table", TALLIES)
def test_pages_and_domains(known, table):
    crawl, name, _ = known
    columns, keys_of = TALLIES[table]
    assert len(tally(crawl, keys_of)) > 0
    assert keyed(name, table, columns, "pages domains", **ONLY.get(table, {})) == tally(crawl, keys_of)


@pytest.mark.parametrize("table", TOP_LISTS)
def test_a_language_and_a_suffix_choose_the_pages_and_the_denominators(known, table):
    crawl, name, _ = known
    column, keys_of = TOP_LISTS[table]
    for choice in page_choices(crawl):
        pages = chosen(crawl, **choice)
        domains = len({page.domain for page in pages})
        assert keyed(name, table, column, "pages domains page_share domain_share", **choice, **ONLY.get(table, {})) == {
            key: (on_pages, on_domains, 100 * on_pages / len(pages), 100 * on_domains / domains)
            for key, (on_pages, on_domains) in tally(pages, keys_of).items()
        }, choice


@pytest.mark.slow
def test_a_narrowed_list_is_that_of_a_slice_with_its_intervals(known, name):
    cut(name, build_of(known[1]).dataset, language="de", suffix="com")
    for table in TOP_LISTS:
        assert export(known[1], table, language="German", suffix=".COM") == export(name, table), table


def test_the_first_rows_of_a_long_narrowed_list_are_those_of_the_whole_list(name, tmp_path, monkeypatch):
    random, records = Random(1), []
    for number in range(90):
        tld, order = ("de", range(1, 25)) if number % 3 else ("com", range(24, 0, -1))  # they favour other files
        used = [file for rank, file in enumerate(order, 1) if random.random() < 1 / rank]
        html = "".join(f'<script src="//cdn.net/own{file}.js"></script>' for file in used)
        records.append(response(html, f"https://s{number // 6}.{tld}/{number}"))
    ingest(name, write_files(tmp_path, {"a.warc": b"".join(records)}))
    monkeypatch.setattr("studies.scripts.tables.large_builds._MANY_PAGES", 1)
    monkeypatch.setattr("studies.scripts.tables.top_lists._CANDIDATES", 8)
    tables = ("script-files", "unrecognised-scripts", "script-urls")
    for table, sort, suffix in product(tables, ("", "-domains"), ("de", "com")):
        selection = select(name, table, sort=sort, suffix=suffix)
        whole = selection.rows()
        assert selection.count_if_needed(0) is None
        assert all(selection.rows(count) == whole[:count] for count in range(1, 10)), (table, sort, suffix)


def test_libraries_are_split_by_how_they_are_loaded(known):
    crawl, name, _ = known
    ways = tally(crawl, TALLIES["library-ways"][1])
    hows = ("tag", "deferred", "inline", "markup", "implied")
    assert {how for _, how in ways} == set(hows)
    assert keyed(name, "libraries", "library", " ".join(f"{how}_pages" for how in hows)) == {
        library: tuple(ways.get((library, how), [0])[0] for how in hows) for library, _ in ways
    }


def test_a_category_chooses_rows_and_leaves_the_shares_alone(known):
    every, frameworks = rows(known[1], "libraries"), ("React", "Preact", "Next.js", "Gatsby", "Vue", "Nuxt", "Angular")
    assert rows(known[1], "libraries", category="framework,ANALYTICS") == [
        row for row in every if row["library"] in (*frameworks, "Google Analytics")
    ]
    no_code = ("Google Analytics", "Google Tag Manager", "WordPress", "WooCommerce", "Elementor")
    assert rows(known[1], "libraries", category="code") == [row for row in every if row["library"] not in no_code]
    with pytest.raises(ParameterError, match="must be one of code, services, tracking, framework"):
        rows(known[1], "libraries", category="frameworks")


def test_shares_have_the_denominators_that_they_state(known):
    crawl, name, _ = known
    counts = tally(crawl, libraries)
    assert keyed(name, "libraries", "library", "page_share domain_share", q="QUERY") == {
        library: (100 * pages / len(crawl), 100 * domains / len({p.domain for p in crawl}))
        for library, (pages, domains) in counts.items()
        if library.startswith("jQuery")
    }
    denominators = {
        "library-versions": lambda row: counts[row["library"]][0],
        "library-hosts": lambda row: counts[row["library"]][0],
        "library-languages": lambda row: sum(page.language == row["language"] for page in crawl),
        "library-tlds": lambda row: sum(page.host.endswith(f".{row['tld']}") for page in crawl),
    }
    for table, whole in denominators.items():
        found = rows(name, table)
        assert [row["share"] for row in found] == [100 * row["pages"] / whole(row) for row in found]


def test_each_file_has_its_commonest_host(known):
    crawl, name, _ = known
    served = Counter(pair for page in crawl for pair in {(load.file, load.host) for load in tags(page) if load.file})
    best_last = sorted(served, key=lambda pair: (-served[pair], pair[1]), reverse=True)
    assert keyed(name, "script-files", "file", "commonest_host") == dict(best_last)


@both_items
def test_pairs_are_symmetric_and_have_share_and_lift(known, item, items_of):
    crawl, name, _ = known
    alone = Counter(one for page in crawl for one in items_of(page))
    pairs = keyed(name, f"{item}-pairs", f"{item} other", "pages share lift")
    for (one, other), (pages, share, lift) in pairs.items():
        assert pages == pairs[other, one][0]
        assert (share, lift) == (100 * pages / alone[one], pages * len(crawl) / (alone[one] * alone[other]))
    chosen = min(alone)
    assert set(keyed(name, f"{item}-pairs", f"{item} other", "pages", **{item: chosen.upper()})) == {
        pair for pair in pairs if pair[0] == chosen
    }


@pytest.mark.slow
@both_items
def test_a_search_is_exact_in_any_letter_case_and_within_any_choice_of_pages(known, item, items_of):
    crawl, name, _ = known
    terms = sorted({one for page in crawl for one in items_of(page)})[:3]
    for roles, choice in zip(product(["having", "lacking", "open"], repeat=3), cycle([{}, *page_choices(crawl), {}])):
        having, lacking = (
            {t for t, role in zip(terms, roles, strict=True) if role == side} for side in ("having", "lacking")
        )
        pages = chosen(crawl, **choice)
        alone = Counter(one for page in pages for one in items_of(page))
        matches = [p for p in pages if items_of(p) and having <= items_of(p) and not lacking & items_of(p)]
        search = {"having": ", ".join(having).upper(), "lacking": ",".join(lacking).lower(), **choice}
        companions = Counter(other for page in matches for other in items_of(page) - having)
        assert matching_pages(build_of(name), select(name, f"{item}-search", **search).parameters) == len(matches)
        assert keyed(name, f"{item}-search", item, "pages share lift", **search) == {
            other: (count, 100 * count / len(matches), count * len(pages) / (len(matches) * alone[other]))
            for other, count in companions.items()
        }, search
        urls = sorted(page.url for page in matches)
        assert sorted(row["url"] for row in rows(name, f"{item}-pages", **search)) == urls
        examples = keyed(name, f"{item}-examples", "loads", "url pages", **search)
        assert all(url in urls for url, _ in examples.values())
        combinations = Counter(frozenset(items_of(page)) for page in matches).most_common(EXAMPLES)
        assert [pages for _, pages in examples.values()] == [pages for _, pages in combinations]


def test_a_name_that_no_page_loads_is_pointed_out_and_a_misspelled_one_refused(known):
    search = select(known[1], "library-search", having="jquery,mootools").parameters
    build = build_of(known[1])
    assert (matching_pages(build, search), unseen_terms(build, search)) == (0, ["MooTools"])
    with pytest.raises(ParameterError, match="Did you mean React"):
        select(known[1], "library-search", having="jquery", lacking="reactjs")


def test_any_file_can_be_searched_and_pairs_say_which_files_they_cover(name, tmp_path):
    files = ["a.js,b.js", *(f"f{number:03}.js" for number in range(101))]
    ingest(name, write_files(tmp_path, {"a.warc": response("".join(f'<script src="/{f}"></script>' for f in files))}))
    assert len(rows(name, "file-search", having=join_list(["a.js,b.js", "f100.js"]))) == 100
    assert len(rows(name, "file-pairs", among=join_list(files[:3]))) == 6
    with pytest.raises(ParameterError, match=r"100 most used files, and f100\.js is not one"):
        rows(name, "file-pairs", file="f100.js")


def test_who_is_exposed_to_each_host(known):
    crawl, name, _ = known

    def pages_where(test):
        return Counter(pair for p in crawl for pair in {(x.host, p.domain) for x in loads(p) if x.external and test(x)})

    tests = (lambda x: True, lambda x: x.how != "inline", lambda x: x.checked is False, lambda x: x.scheme == "http")
    every, tagged, unchecked, plain = map(pages_where, tests)
    assert keyed(name, "exposed-domains", "host domain", "pages without_integrity over_http") == {
        pair: (every[pair], *((unchecked[pair], plain[pair]) if pair in tagged else (None, None))) for pair in every
    }
    with_tag, *flawed = (Counter(host for host, _ in pairs) for pairs in (tagged, unchecked, plain))
    assert keyed(name, "script-hosts", "host", "without_integrity_share over_http_share") == {
        host: tuple(100 * domains[host] / with_tag[host] if host in with_tag else None for domains in flawed)
        for host, _ in every
    }
    assert {row["host"] for row in rows(name, "exposed-domains", host="203.0.113.7")} == {"203.0.113.7"}
    exposed = {domain for host, domain in every if domain_of(host) == "scripts.net"}
    assert describe_exposure(select(name, "exposed-domains", host="Scripts.net")).startswith(
        f"At least {len(exposed)} domains"
    )
    assert {row["host"] for row in rows(name, "exposed-domains", host="www.scripts.net")} == {"www.scripts.net"}


def test_what_wat_cannot_supply_is_not_zero(known):
    wat = known[2]
    assert {row["without_integrity_share"] for row in rows(wat, "script-hosts")} == {None}
    assert {row["without_integrity"] for row in rows(wat, "exposed-domains")} == {None}
    assert {row["inline_pages"] for row in rows(wat, "libraries")} == {None}
    marked = keyed(wat, "libraries", "library", "markup_pages")
    assert {library for library, pages in marked.items() if pages is not None} == {"WordPress", "Elementor"}
    assert "WAT files show script tags only" in " ".join(select(wat, "libraries").caveats())
    for table, filters in (("widgets", {}), ("library-ways", {}), ("site-scripts", {"without_integrity": 1})):
        with pytest.raises(NotInDataError, match="not in this data"):
            rows(wat, table, **filters)


def test_a_comparison_with_wat_counts_tags_on_both_sides(known):
    _, warc, wat = known
    of_tags = keyed(wat, "libraries", "library", "pages page_share_low")
    assert of_tags != keyed(warc, "libraries", "library", "pages page_share_low")
    for one, other in ((warc, wat), (wat, warc)):
        compared = select(one, "compare-libraries", other=other)
        assert {row["library"]: (row["pages"], row["share_low"]) for row in compared.rows()} == of_tags
        assert {row["change"] for row in compared.rows()} == {0}
        trend = select(one, "trend-libraries", **{"with": other})
        assert {(row["library"], (row["pages"], row["page_share_low"])) for row in trend.rows()} == set(of_tags.items())
        assert all("Only script tags are counted on every side" in " ".join(it.caveats()) for it in (compared, trend))


def test_a_new_rule_needs_only_a_new_build_and_leaves_the_old_one_alone(name, tmp_path, configure):
    (archive,) = write_files(tmp_path, {"a.warc": response('<script src="/our-own-thing.min.js"></script>')})
    dataset = ingest(name, [archive])
    archive.unlink()
    (rules,) = write_files(tmp_path, {"rules.toml": b'["Ours"]\ncategory = "Utility"\nfiles = ["our-own-thing"]\n'})
    configure(ATLAS_LIBRARY_RULES=rules)
    reindex(dataset)
    assert keyed(work_on(dataset), "libraries", "library", "pages") == {"Ours": 1}
    assert rows(name, "libraries", v=1) == rows(name, "unrecognised-scripts") == []
    assert len({build_of(name, version).manifest.provenance.lists.get("library_rules") for version in (1, 2)}) == 2


def test_a_file_name_is_unrecognised_only_where_no_rule_knows_it(name, tmp_path):
    known, unknown = (f'<script src="//{path}/main.js"></script>' for path in ("unpkg.com/left-pad", "scripts.net"))
    pages = [response(known, "http://a.com/1"), response(known, "http://a.com/2"), response(known + unknown)]
    ingest(name, write_files(tmp_path, {"a.warc": b"".join(pages)}))
    assert keyed(name, "script-files", "file", "pages domains commonest_host") == {"main.js": (3, 2, "unpkg.com")}
    assert keyed(name, "unrecognised-scripts", "file", "pages domains commonest_host") == {
        "main.js": (1, 1, "scripts.net")
    }
