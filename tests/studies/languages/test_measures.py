"""Every measure, against the definitions worked out by brute force."""

from collections import Counter, defaultdict
from fractions import Fraction

import pytest

from studies.languages.coverage import coverage_caveat
from tests.support.in_process import build_of, export, keyed, rows
from tests.support.random_crawls import domain_of

PLATFORMS = {"facebook.com", "de.linkedin.com"}
NO_PART = {"und", "mul"}


def host_languages(crawl):
    votes = defaultdict(Counter)
    for page in crawl:
        if page.language != "und":
            votes[page.host][page.language] += 1

    def language(host):
        if host in PLATFORMS:
            return "mul"
        for code, count in votes[host].most_common(1):
            return code if Fraction(count, votes[host].total()) >= Fraction(60, 100) else "mul"
        return "und"

    return {host: language(host) for page in crawl for host in (page.host, *page.external_hosts)}


def host_pairs(crawl):
    return {(page.host, target) for page in crawl for target in page.external_hosts}


def expected_pairs(crawl):
    language = host_languages(crawl)
    pairs = [(a, b) for a, b in host_pairs(crawl) if not {language[a], language[b]} & NO_PART]
    table = {}
    for source, target in {(language[a], language[b]) for a, b in pairs}:
        these = [(a, b) for a, b in pairs if (language[a], language[b]) == (source, target)]
        source_pairs = sum(language[a] == source for a, _ in pairs)
        domains = len({domain_of(a) for a, _ in these})
        source_domains = len({page.domain for page in crawl if language[page.host] == source})
        others = [language[b] for a, b in pairs if language[a] not in (source, target)]
        top_share = 100 * max(Counter(b for _, b in these).values()) / len(these)
        table[source, target] = {
            "source": source,
            "target": target,
            "pairs": len(these),
            "source_pairs": source_pairs,
            "pair_share": 100 * len(these) / source_pairs,
            "domains": domains,
            "source_domains": source_domains,
            "domain_share": 100 * domains / source_domains,
            "lift": len(these) * len(others) / (source_pairs * others.count(target)) if target in others else None,
            "top_target_share": top_share,
            "thin": domains < 5 or top_share >= 50,
        }
    return table


def found_pairs(name, **values):
    """Without their intervals, which test_intervals.py checks."""
    return {
        (row["source"], row["target"]): {key: cell for key, cell in row.items() if not key.endswith(("_low", "_high"))}
        for row in rows(name, "language-pairs", **values)
    }


def test_pages_hosts_and_links(known):
    crawl, name, _ = known
    pages = Counter(page.host for page in crawl)
    assert [tuple(row.values()) for row in rows(name, "pages")] == [(p.url, p.host, p.language, None) for p in crawl]
    assert keyed(name, "hosts", "host", "domain pages language") == {
        host: (domain_of(host), pages[host], language) for host, language in host_languages(crawl).items()
    }
    links = Counter((page.domain, target) for page in crawl for target in set(map(domain_of, page.external_hosts)))
    assert keyed(name, "links", "source target", "pages") == links
    assert keyed(name, "links", "source", "pages", target="facebook.com") == {
        source: count for (source, target), count in links.items() if target == "facebook.com"
    }


def test_every_measure_of_every_pair(known):
    crawl, name, _ = known
    assert len(expected_pairs(crawl)) > 8
    assert found_pairs(name) == expected_pairs(crawl)


@pytest.mark.parametrize(("measure", "count"), [("pair_share", "pairs"), ("domain_share", "domains")])
def test_thresholds_are_inclusive_and_change_no_denominator(known, measure, count):
    crawl, name, _ = known
    everything = expected_pairs(crawl)
    for edge in everything.values():
        for parameter, column in {"min_share": measure, "min_count": count, "min_domains": "domains"}.items():
            passing = {pair: row for pair, row in everything.items() if row[column] >= edge[column]}
            assert found_pairs(name, measure=measure, **{parameter: edge[column]}) == passing


def test_languages_are_left_out_or_focused_at_both_ends(known):
    crawl, name, _ = known
    everything = expected_pairs(crawl)
    assert found_pairs(name, exclude="EN, fr") == {p: row for p, row in everything.items() if not {"en", "fr"} & set(p)}
    assert found_pairs(name, focus="de", same=0) == {p: row for p, row in everything.items() if p.count("de") == 1}


def test_the_table_of_languages(known):
    crawl, name, _ = known
    language, pairs = host_languages(crawl), expected_pairs(crawl)
    expected = {}
    for code in {*language.values(), *(page.language for page in crawl)}:
        linked = [language[b] for a, b in host_pairs(crawl) if language[a] == code]
        expected[code] = (
            sum(page.language == code for page in crawl),
            list(language.values()).count(code),
            sum(row["pairs"] for (source, target), row in pairs.items() if target == code != source),
            sum(row["pairs"] for (source, target), row in pairs.items() if source == code != target),
            100 * sum(target not in NO_PART for target in linked) / len(linked) if linked else None,
        )
    assert keyed(name, "languages", "language", "pages hosts incoming outgoing coverage") == expected


def test_coverage_and_the_share_of_mixed_hosts(known):
    crawl, name, _ = known
    linked = [host_languages(crawl)[target] for _, target in host_pairs(crawl)]
    covered, mixed = sum(code not in NO_PART for code in linked) / len(linked), linked.count("mul") / len(linked)
    assert coverage_caveat(build_of(name)).startswith(f"Coverage: {covered:.1%} ")
    assert f"; {mixed:.1%} " in coverage_caveat(build_of(name))


def test_the_evidence_adds_up_and_its_examples_hold_the_link(known):
    crawl, name, _ = known
    language, by_url, totals = host_languages(crawl), {page.url: page for page in crawl}, Counter()
    for row in rows(name, "pair-hosts"):
        page = by_url[row["example"]]
        targets = {host for host in page.external_hosts if language[host] == row["target"]}
        assert language[page.host] == row["source"]
        assert row["host"] in targets if row["side"] == "linked" else targets and row["host"] == page.host
        totals[row["source"], row["target"], row["side"]] += row["pairs"]
    assert totals == {
        (*p, side): row["pairs"] for p, row in expected_pairs(crawl).items() for side in ("linking", "linked")
    }


@pytest.mark.parametrize("table", ["pages", "hosts", "links", "language-pairs", "script-files", "file-pairs"])
def test_wat_gives_the_same_bytes_as_warc(known, table):
    _, warc, wat = known
    assert export(wat, table) == export(warc, table)


def test_host_links_lists_every_link_with_its_languages_and_first_page(known):
    crawl, name, _ = known
    language = keyed(name, "hosts", "host", "language")
    expected = {
        (page.host, host): (language[page.host], language[host], page.url)
        for page in reversed(crawl)
        for host in page.external_hosts
    }
    cells = "source_language target_language page"
    assert keyed(name, "host-links", "source target", cells) == expected
    from_german = {link: row for link, row in expected.items() if row[:2] == ("de", "und")}
    assert keyed(name, "host-links", "source target", cells, source="German", target="und") == from_german != {}
