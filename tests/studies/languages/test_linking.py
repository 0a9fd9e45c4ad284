"""Links by the language of their page, against the definition worked out by brute force."""

from collections import Counter, defaultdict
from random import Random

import pytest

from ingest.sources.source import Source
from studies.builds.errors import NotInDataError
from studies.registry import CHARTS, TABLES
from tests.studies.languages.test_measures import NO_PART, PLATFORMS, found_pairs, host_languages
from tests.support import cdx, in_process
from tests.support.archives import response
from tests.support.in_process import build_of, cut, keyed, rows, select
from tests.support.random_crawls import HREFLANGS, domain_of, random_crawl, shard_files, with_alternates

pytestmark = pytest.mark.slow

WELSH = "Cerddodd y plant ar hyd yr afon a gwylio'r cychod a oedd yn dod i mewn i'r harbwr ar ddiwedd y dydd."

# Around both thresholds, with the languages that each host then has besides its own.
DIRECTORY = {
    "never-crawled0.com": ({"en": 190, "de": 10}, {"de"}),
    "never-crawled1.com": ({"en": 191, "de": 10}, set()),
    "never-crawled2.com": ({"en": 20, "de": 9}, set()),
    "never-crawled3.com": ({"en": 10, "de": 10, "fr": 10}, {"en", "de", "fr"}),
    "never-crawled4.com": (
        {"en": 300, "de": 60} | dict.fromkeys(["cy", "ga", "gd", "br", "kw", "gv", "eu", "ca", "gl", "oc"], 10),
        {"de"},
    ),
    "never-crawled5.com": (
        {"en": 300, "de": 60} | dict.fromkeys(["cy", "ga", "gd", "br", "kw", "gv", "eu", "ca", "gl", "oc", "it"], 10),
        set(),
    ),
}


def bilingual_crawl(seed):
    return with_alternates(random_crawl(seed, shards=3, pages=120), seed)


def with_directory(name, crawl, folder):
    dataset = in_process.read_files(name, in_process.write_files(folder, shard_files(crawl)))
    votes = [f"{host},{code}" for host, (pages, _) in DIRECTORY.items() for code in Counter(pages).elements()]
    Random(0).shuffle(votes)
    (file,) = in_process.write_files(folder, {"hosts.csv": "\n".join(votes).encode()})
    in_process.attach_file_directory(dataset, Source.named(str(file)), 1)
    return in_process.work_on(dataset).name


@pytest.fixture(scope="session", params=[1, 2])
def bilingual(request, tmp_path_factory):
    crawl, name = bilingual_crawl(request.param), f"bilingual-{request.param}"
    return crawl, with_directory(name, crawl, tmp_path_factory.mktemp(name))


@pytest.fixture(scope="session")
def german(bilingual):
    return cut(f"{bilingual[1]}-de", build_of(bilingual[1]).dataset, language="de").name


def links_by_page(crawl):
    """For each linking host, language of its pages and linked host: what the last counts as, and the first page."""
    own = host_languages(crawl) | {host: "mul" if len(also) == 3 else "en" for host, (_, also) in DIRECTORY.items()}
    published = defaultdict(set, {host: set(also) for host, (_, also) in DIRECTORY.items()})
    for page in crawl:
        published[page.host] |= {page.language} - {"und"}
        for tag, host in page.alternates:
            if domain_of(host) == page.domain and HREFLANGS[tag]:
                published[host].add(HREFLANGS[tag])
    assert len(published[crawl[0].host]) > 12

    def counts_as(host, language):
        return (
            language
            if language in published[host] and len(published[host]) <= 12 and host not in PLATFORMS
            else own[host]
        )

    return {
        (page.host, page.language, host): (counts_as(host, page.language), page.url)
        for page in reversed(crawl)
        for host in page.external_hosts
    }


def expected_pairs(crawl, only=""):
    links = [
        (source, target, a, b)
        for (a, source, b), (target, _) in links_by_page(crawl).items()
        if not {source, target} & NO_PART and only in ("", source)
    ]
    table = {}
    for source, target in {link[:2] for link in links}:
        these = [link[2:] for link in links if link[:2] == (source, target)]
        whole, others = sum(link[0] == source for link in links), [x[1] for x in links if x[0] not in (source, target)]
        domains, crawled = len({domain_of(a) for a, _ in these}), len({p.domain for p in crawl if p.language == source})
        top_share = 100 * max(Counter(b for _, b in these).values()) / len(these)
        table[source, target] = {
            "source": source,
            "target": target,
            "pairs": len(these),
            "source_pairs": whole,
            "pair_share": 100 * len(these) / whole,
            "top_target_share": top_share,
            "domains": domains,
            "source_domains": crawled,
            "domain_share": 100 * domains / crawled,
            "lift": len(these) * len(others) / (whole * others.count(target)) if target in others else None,
            "thin": domains < 5 or top_share >= 50,
        }
    return table


def test_every_measure_of_every_pair(bilingual):
    crawl, name = bilingual
    assert found_pairs(name, linking="pages") == expected_pairs(crawl) != found_pairs(name)
    assert found_pairs(name) == found_pairs(name, linking="hosts")


def test_every_link_is_listed_once_for_each_language_of_its_pages(bilingual):
    crawl, name = bilingual
    found = keyed(name, "host-links", "source source_language target", "target_language page", linking="pages")
    assert found == links_by_page(crawl)


def test_the_other_tables_count_the_same_links(bilingual):
    crawl, name = bilingual
    pairs, links = {pair: row["pairs"] for pair, row in expected_pairs(crawl).items()}, links_by_page(crawl)
    evidence = Counter()
    for row in rows(name, "pair-hosts", linking="pages"):
        evidence[row["source"], row["target"], row["side"]] += row["pairs"]
        assert next(page.language for page in crawl if page.url == row["example"]) == row["source"]
        assert row["language_source"] in ("sample", "directory", "other language")
    assert evidence == {(*pair, side): count for pair, count in pairs.items() for side in ("linking", "linked")}

    returned = keyed(name, "returned-pairs", "source target", "pairs back_pairs", linking="pages")
    assert returned == {pair: (pairs[pair], pairs.get(pair[::-1], 0)) for pair in returned} != {}

    from_german = [target not in NO_PART for (_, source, _), (target, _) in links.items() if source == "de"]
    assert keyed(name, "languages", "language", "outgoing coverage", linking="pages")["de"] == (
        sum(count for (source, target), count in pairs.items() if source == "de" != target),
        100 * sum(from_german) / len(from_german),
    )
    covered = sum(target not in NO_PART for target, _ in links.values()) / len(links)
    assert f"Coverage: {covered:.1%} " in " ".join(select(name, "language-pairs", linking="pages").caveats())


def test_a_slice_by_language_counts_by_page_with_all_that_its_parent_knows(bilingual, german):
    assert found_pairs(german) == expected_pairs(bilingual[0], only="de")
    assert {source for source, _ in found_pairs(german, linking="hosts")} > {"de"}


@pytest.mark.parametrize("linking", ["", "pages", "hosts"])
def test_a_series_counts_all_its_datasets_one_way(bilingual, german, linking):
    name, way = bilingual[1], linking or "pages"
    shares = {
        one: keyed(one, "language-pairs", "target", "pair_share", source="de", linking=way) for one in (name, german)
    }
    for one, other in ((name, german), (german, name)):
        compared = keyed(
            one, "compare-language-pairs", "source target", "share other_share", other=other, linking=linking
        )
        trend = keyed(
            one, "trend-language-pairs", "dataset source target", "pair_share", linking=linking, **{"with": other}
        )
        for target in ("de", "en"):
            expected = shares[one][target], shares[other][target]
            assert compared["de", target] == (trend[one, "de", target], trend[other, "de", target]) == expected


def test_an_import_has_no_pages_to_count_by(german, imported):
    with pytest.raises(NotInDataError, match="has no pages, so it counts only by host"):
        rows(imported, "language-pairs", linking="pages")
    beside = select(german, "compare-language-pairs", other=imported)
    assert "Links are counted by the language of the linking host." in beside.caveats()


def test_every_table_and_chart_of_links_says_its_way(bilingual, german):
    takers = {name: one for name, one in (TABLES | CHARTS).items() if "linking" in one.takes}
    assert {
        "chord",
        "language-balance",
        "language-trend",
        "language-change",
    } <= takers.keys()
    assert "suffix-chord" not in takers
    for name, one in takers.items():
        for way in ("page", "host"):
            values = {"linking": f"{way}s", "other": german, "with": german}
            chosen = (
                one.select(build_of(bilingual[1]), values) if name in CHARTS else select(bilingual[1], name, **values)
            )
            assert f"language of the linking {way}" in " ".join(chosen.caveats()), name
            assert not (name in CHARTS and one.draw(chosen).is_empty)


def test_pages_keep_the_way_and_quote_its_figures(visitor, bilingual, german):
    crawl, name = bilingual
    page = visitor.get(f"/d/{name}/languages/?linking=pages", follow=True).text
    assert f"/d/{name}/languages/de/en/?" in page
    assert "linking=pages" in page.partition("/languages/de/en/?")[2][:60]
    share, whole = (expected_pairs(crawl)["de", "en"][column] for column in ("pair_share", "source_pairs"))
    for url in (f"/d/{name}/languages/de/en/?linking=pages", f"/d/{german}/languages/de/en/"):
        said = f"{share:.1f}% of the {whole} links from German pages to sites of known language went to English sites"
        assert said in visitor.get(url).text
    for url in (f"/d/{german}/languages/de/", f"/d/{german}/report.html", f"/d/{name}/compare/?with={german}"):
        assert "by the language of the linking page" in visitor.get(url).text


@pytest.mark.usefixtures("own_directory")
def test_the_welsh_pages_of_a_council_that_is_mostly_english_count_as_welsh(name, stand_in):
    """Its Welsh pages link to a Welsh broadcaster and to a second such council, and its English ones to a ministry."""

    def site(host, english, welsh, links=()):
        html = f"<p>{WELSH}</p>" + "".join(f'<a href="https://{linked}/"></a>' for linked in links)
        in_welsh = [cdx.Fetch(url := f"https://{host}/cy/{n}", response(html, url), "cym") for n in range(welsh)]
        return [cdx.page(f"https://{host}/en/{n}", "en", ["ministry.uk"]) for n in range(english)] + in_welsh

    council = site("council.uk", 28, 12, ["radio.cymru", "neighbour.uk"])
    others = site("neighbour.uk", 28, 12) + site("radio.cymru", 0, 3) + site("ministry.uk", 3, 0)
    cdx.publish_crawl(stand_in, council + others, block_lines=40)
    cdx.ingest_sites(name, language="Welsh", domains=["council.uk"])
    assert keyed(name, "language-pairs", "source target", "pairs") == {("cy", "cy"): 2}
    assert keyed(name, "language-pairs", "source target", "pairs", linking="hosts") == {
        ("en", "cy"): 1,
        ("en", "en"): 1,
    }
