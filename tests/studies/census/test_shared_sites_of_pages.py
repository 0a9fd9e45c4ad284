"""The languages that sites publish in, from their pages and hreflang alternates, against brute force."""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import permutations

import pytest

from studies.builds.errors import NotInDataError
from studies.registry import CHARTS
from tests.support.in_process import build_of, cut, ingest, keyed, rows, write_files
from tests.support.pages import text_of
from tests.support.random_crawls import HREFLANGS, KnownPage, domain_of, random_crawl, shard_files, with_alternates

pytestmark = pytest.mark.slow

TAGS = ["de", "fr", "rus", "no", "cy", "ga", "gd", "br", "kw", "gv", "eu", "ca"]


def declaring(host, language, tags):
    return KnownPage(0, f"https://{host}/", host, language, (), (), (), alternates=tuple((tag, host) for tag in tags))


@pytest.fixture(scope="module")
def crawl():
    """Few pages of each domain, so that many show only one language."""
    pages = with_alternates(random_crawl(seed=4, shards=2, pages=45), seed=4)
    elsewhere = replace(declaring("alone.de", "de", []), alternates=(("fr", "alone.com"),))
    return [
        *pages,
        elsewhere,
        declaring("twelve.de", "de", TAGS),
        declaring("thirteen.de", "en", TAGS),
        declaring("regions.com", "en", ["en-GB", "en", "x-default", "jp"]),
        declaring("silent.org", "und", ["nb-NO", "no", "fr"]),
    ]


@pytest.fixture(scope="module")
def sites(crawl, tmp_path_factory):
    return ingest("publishing", write_files(tmp_path_factory.mktemp("publishing"), shard_files(crawl)))


def published(crawl, suffix=""):
    """Each domain's languages, without those that are counted apart."""
    found = defaultdict(set)
    for page in crawl:
        declared = {(HREFLANGS | {"de": "de"})[tag] for tag, host in page.alternates if domain_of(host) == page.domain}
        found[page.domain] |= {page.language, *declared} - {"und", None}
    return {domain: codes for domain, codes in found.items() if len(codes) <= 12 and domain.endswith(suffix)}


def pairs_in(domains):
    sizes = Counter(code for codes in domains.values() for code in codes)
    shared = Counter(pair for codes in domains.values() for pair in permutations(codes, 2))
    return {pair: (count, sizes[pair[0]], 100 * count / sizes[pair[0]]) for pair, count in shared.items()}


def found_pairs(name, **values):
    return keyed(name, "shared-sites", "source target", "domains source_domains domain_share", **values)


@pytest.mark.parametrize("suffix", ["", "de"])
def test_brute_force_agrees(crawl, sites, suffix):
    domains = published(crawl, suffix)
    assert found_pairs(sites, suffix=suffix) == pairs_in(domains)
    pages = Counter((page.domain, page.language) for page in crawl)
    assert keyed(sites, "language-domains", "domain language", "pages", suffix=suffix) == {
        (domain, code): pages[domain, code] for domain, codes in domains.items() for code in codes
    }
    sizes = keyed(sites, "language-sizes", "language", "pages", suffix=suffix)
    assert +Counter(sizes) == Counter(p.language for p in crawl if p.language != "und" and p.domain.endswith(suffix))


def test_regions_and_other_domains_add_no_language(sites):
    languages = Counter(row["domain"] for row in rows(sites, "language-domains"))
    named = ["alone.de", "twelve.de", "thirteen.de", "regions.com", "silent.org"]
    assert [languages[domain] for domain in named] == [1, 12, 0, 1, 2]


def test_intervals_are_wilsons_over_domains(sites):
    for row in rows(sites, "shared-sites"):
        share, size, z = row["domain_share"] / 100, row["source_domains"], 1.96
        centre, half = share + z**2 / 2 / size, z * (share * (1 - share) / size + z**2 / 4 / size**2) ** 0.5
        expected = [100 * (centre + side * half) / (1 + z**2 / size) for side in (-1, 1)]
        assert [row["domain_share_low"], row["domain_share_high"]] == pytest.approx(expected)


def test_a_languages_page_sets_publishing_beside_linking(crawl, sites, visitor):
    page, domains = visitor.get(f"/d/{sites}/languages/de/"), published(crawl)
    assert f"It was published on {sum('de' in codes for codes in domains.values())} domains" in text_of(page, "#size")
    assert page.text.index("Whom German links to") < page.text.index("What else German sites publish in")
    declared_only = text_of(visitor.get(f"/d/{sites}/languages/Cornish/"), "#size")
    assert declared_only.startswith("No page here is in Cornish, but 3 domains declare it with hreflang.")


def test_pages_chosen_by_language_give_shares_of_that_language_alone(crawl, sites, name, visitor):
    cut(name, sites, language="de")
    expected = pairs_in(published([page for page in crawl if page.language == "de"]))
    assert found_pairs(name) == {
        pair: cells if pair[0] == "de" else (cells[0], None, None) for pair, cells in expected.items()
    }
    assert keyed(name, "language-sizes", "language", "multilingual_share")["fr"] is None
    for path in ("census/", "census/fr/de/", "languages/de/", "languages/fr/", "report.html"):
        assert "only their alternates can show a second language" in visitor.get(f"/d/{name}/{path}").text, path
    assert "of known language" not in text_of(visitor.get(f"/d/{name}/languages/de/"), "#size")
    assert text_of(visitor.get(f"/d/{name}/languages/fr/"), "#size").count("are not in this data") == 1
    assert "not in this data" not in text_of(visitor.get(f"/d/{name}/census/"), ".listing tbody")
    chart = CHARTS["shared-partners"]
    with pytest.raises(NotInDataError, match="only sites with pages in German were read"):
        chart.draw(chart.select(build_of(name), {"source": "fr"}))


def test_real_pages_show_their_bilingual_domains(web_sample):
    """A plain reading of the pages' link tags finds 64 domains that declare 2 to 12 languages, and 3 with more."""
    languages = Counter(row["domain"] for row in rows(web_sample, "language-domains"))
    assert 64 <= sum(count > 1 for count in languages.values()) <= 80
    assert build_of(web_sample).facts["apart_domains"] == 3


def test_the_demo_has_a_pair_to_quote(demo, visitor):
    assert "also published in English." in text_of(visitor.get(f"/d/{demo}/census/"), "#finding")


def test_wat_does_not_measure_it(known, visitor):
    with pytest.raises(NotInDataError, match="WAT extracts do not measure which languages a site publishes in"):
        rows(known[2], "shared-sites")
    assert [f"/d/{name}/census/" in visitor.get(f"/d/{name}/").text for name in known[1:]] == [True, False]
