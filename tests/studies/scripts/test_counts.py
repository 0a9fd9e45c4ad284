"""Every table of the JavaScript study, against brute force."""

from collections import Counter, defaultdict
from functools import cache
from itertools import permutations, product
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

import pytest

from studies.index.errors import NotInDataError
from studies.scripts.search import matching_pages, unseen_terms
from studies.scripts.trust import describe_exposure
from studies.tables.parameters import ParameterError, join_list
from tests.support.archives import response
from tests.support.in_process import index_of, ingest, keyed, rows, select, work_on, write_files
from tests.support.random_crawls import WIDGETS, domain_of


class Load(NamedTuple):
    protocol: str
    scheme: str
    host: str
    path: str
    file: str
    external: bool
    library: str | None
    version: str | None
    checked: bool


@cache
def loads(page):
    found = []
    for src, library, version, checked in page.scripts:
        url = urlsplit(urljoin(page.url, src))
        protocol = "protocol-relative" if src.startswith("//") else urlsplit(src).scheme or "relative"
        file, external = url.path.rpartition("/")[2].lower(), domain_of(url.hostname) != page.domain
        found.append(Load(protocol, url.scheme, url.hostname, url.path, file, external, library, version, checked))
    return found


def tally(crawl, keys_of):
    """Pages and domains for each key."""
    pages = defaultdict(list)
    for page in crawl:
        for key in set(keys_of(page)):
            pages[key].append(page)
    return {key: (len(found), len({page.domain for page in found})) for key, found in pages.items()}


def libraries(page):
    return {load.library for load in loads(page) if load.library}


def files(page):
    return {load.file for load in loads(page) if load.file}


def per_use(detail):
    return lambda page: [(load.library, detail(page, load)) for load in loads(page) if load.library]


TALLIES = {
    "libraries": ("library", libraries),
    "script-files": ("file", files),
    "unrecognised-scripts": ("file", lambda page: [x.file for x in loads(page) if x.file and not x.library]),
    "script-urls": ("url", lambda page: [f"{x.scheme}://{x.host}{x.path}" for x in loads(page) if x.external]),
    "script-hosts": ("host", lambda page: [load.host for load in loads(page) if load.external]),
    "script-protocols": ("protocol", lambda page: [load.protocol for load in loads(page)]),
    "widgets": ("widget", lambda page: [WIDGETS[address] for address in page.widgets]),
    "library-versions": ("library version", per_use(lambda _, load: load.version)),
    "library-hosts": ("library host", per_use(lambda _, load: load.host if load.external else None)),
    "library-languages": ("library language", per_use(lambda page, _: page.language)),
    "library-tlds": ("library tld", per_use(lambda page, _: page.host.rpartition(".")[2])),
    "library-pairs": ("library other", lambda page: permutations(libraries(page), 2)),
    "file-pairs": ("file other", lambda page: permutations(files(page), 2)),
}
both_items = pytest.mark.parametrize(("item", "items_of"), [("library", libraries), ("file", files)])


@pytest.mark.parametrize("table", TALLIES)
def test_pages_and_domains(known, table):
    crawl, name, _ = known
    columns, keys_of = TALLIES[table]
    assert len(tally(crawl, keys_of)) > 0
    assert keyed(name, table, columns, "pages domains") == tally(crawl, keys_of)


def test_shares_have_the_denominators_that_they_state(known):
    crawl, name, _ = known
    counts = tally(crawl, libraries)
    assert keyed(name, "libraries", "library", "page_share domain_share", q="QUERY") == {
        "jQuery": (100 * counts["jQuery"][0] / len(crawl), 100 * counts["jQuery"][1] / len({p.domain for p in crawl}))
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
    served = Counter(pair for page in crawl for pair in {(load.file, load.host) for load in loads(page) if load.file})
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


@both_items
def test_a_search_is_exact_in_any_letter_case(known, item, items_of):
    crawl, name, _ = known
    alone = Counter(one for page in crawl for one in items_of(page))
    by_url, terms = {page.url: page for page in crawl}, [term for term, _ in sorted(alone.items())[:3]]
    for roles in product(["having", "lacking", "open"], repeat=3):
        having, lacking = (
            {t for t, role in zip(terms, roles, strict=True) if role == side} for side in ("having", "lacking")
        )
        if not having:
            continue
        matches = [page for page in crawl if having <= items_of(page) and not lacking & items_of(page)]
        search = {"having": ", ".join(having).upper(), "lacking": ",".join(lacking).lower()}
        companions = Counter(other for page in matches for other in items_of(page) - having)
        assert matching_pages(index_of(name), select(name, f"{item}-search", **search).parameters) == len(matches)
        assert keyed(name, f"{item}-search", item, "pages share lift", **search) == {
            other: (count, 100 * count / len(matches), count * len(crawl) / (len(matches) * alone[other]))
            for other, count in companions.items()
        }
        examples = rows(name, f"{item}-examples", **search)
        assert all(by_url[row["url"]] in matches for row in examples)
        assert bool(examples) == bool(matches)


def test_a_name_that_no_page_loads_is_pointed_out_and_a_misspelled_one_refused(known):
    search = select(known[1], "library-search", having="jquery,mootools").parameters
    index = index_of(known[1])
    assert (matching_pages(index, search), unseen_terms(index, search)) == (0, ["MooTools"])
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

    every, unchecked, plain = map(pages_where, (lambda x: True, lambda x: not x.checked, lambda x: x.scheme == "http"))
    assert keyed(name, "exposed-domains", "host domain", "pages without_integrity over_http") == {
        pair: (every[pair], unchecked[pair], plain[pair]) for pair in every
    }
    domains = [Counter(host for host, _ in pairs) for pairs in (every, unchecked, plain)]
    assert keyed(name, "script-hosts", "host", "without_integrity_share over_http_share") == {
        host: (100 * domains[1][host] / total, 100 * domains[2][host] / total) for host, total in domains[0].items()
    }
    exposed = {domain for host, domain in every if domain_of(host) == "scripts.net"}
    assert describe_exposure(select(name, "exposed-domains", host="Scripts.net")).startswith(
        f"At least {len(exposed)} domains"
    )
    assert {row["host"] for row in rows(name, "exposed-domains", host="www.scripts.net")} == {"www.scripts.net"}


def test_what_wat_cannot_supply_is_not_zero(known):
    wat = known[2]
    assert {row["without_integrity_share"] for row in rows(wat, "script-hosts")} == {None}
    assert {row["without_integrity"] for row in rows(wat, "exposed-domains")} == {None}
    with pytest.raises(NotInDataError, match="not in this data"):
        rows(wat, "widgets")


def test_a_new_rule_needs_only_a_new_build_and_leaves_the_old_one_alone(name, tmp_path, configure):
    (archive,) = write_files(tmp_path, {"a.warc": response('<script src="/our-own-thing.min.js"></script>')})
    dataset = ingest(name, [archive])
    archive.unlink()
    (rules,) = write_files(tmp_path, {"rules.toml": b'["Ours"]\ncategory = "Utility"\nfiles = ["our-own-thing"]\n'})
    configure(ATLAS_LIBRARY_RULES=rules)
    dataset.reindex()
    assert keyed(work_on(dataset), "libraries", "library", "pages") == {"Ours": 1}
    assert rows(name, "libraries", v=1) == rows(name, "unrecognised-scripts") == []
    assert len({index_of(name, version).manifest.provenance.library_rules for version in (1, 2)}) == 2


def test_a_file_name_is_unrecognised_only_where_no_rule_knows_it(name, tmp_path):
    known, unknown = (f'<script src="//{path}/main.js"></script>' for path in ("unpkg.com/left-pad", "scripts.net"))
    pages = [response(known, "http://a.com/1"), response(known, "http://a.com/2"), response(known + unknown)]
    ingest(name, write_files(tmp_path, {"a.warc": b"".join(pages)}))
    assert keyed(name, "script-files", "file", "pages domains commonest_host") == {"main.js": (3, 2, "unpkg.com")}
    assert keyed(name, "unrecognised-scripts", "file", "pages domains commonest_host") == {
        "main.js": (1, 1, "scripts.net")
    }
