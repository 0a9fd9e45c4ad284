"""What a comparison marks as thin, against the pages and counts that went in."""

from collections import Counter
from itertools import permutations

from studies.registry import CHARTS
from tests.support.archives import response
from tests.support.in_process import index_of, ingest, rows, write_files
from tests.support.pages import table_lines, text_of
from tests.support.random_crawls import domain_of


def crawled_links(pages):
    """Source language, target language, linking domain and linked host of each host pair."""
    language = {page.host: page.language for page in pages}
    return [(p.language, language[host], domain_of(p.host), host) for p in pages for host in p.external_hosts]


def imported_links(counts):
    """At best, each pair of an import has a domain and a host of its own."""
    return [
        (pair[0].partition("-")[0], pair[1].partition("-")[0], (pair, n), (pair, n))
        for pair, count in counts.items()
        for n in range(count)
    ]


def is_thin(links, source, target, is_import):
    of_source = [link for link in links if link[0] == source]
    behind = [link for link in of_source if link[1] == target] or of_source
    on_one_host = not is_import and 2 * max(Counter(link[3] for link in behind).values()) >= len(behind)
    return len({link[2] for link in behind}) < 5 or on_one_host


def test_a_zero_is_as_thin_as_its_denominator(crawls, imports):
    links = {name: crawled_links(pages) for name, pages in crawls.items()}
    links |= {name: imported_links(counts) for name, counts in imports.items()}
    zeros = Counter()
    for one, other in permutations(links, 2):
        for row in rows(one, "compare-language-pairs", other=other):
            thin = {name: is_thin(links[name], row["source"], row["target"], name in imports) for name in (one, other)}
            assert row["thin"] == any(thin.values()), (one, other, row)
            if not row["pairs"] and not thin[other]:
                zeros[one in imports, thin[one]] += 1
    assert len(zeros) == 4, zeros


def test_the_chart_and_the_page_mark_the_rows_that_are_thin(visitor, crawls, imports):
    for one, other in zip(crawls, imports, strict=False):
        table = rows(one, "compare-language-pairs", other=other)
        lines = table_lines(visitor.get(f"/d/{one}/compare/?other={other}"), "Language pairs compared")
        assert [line[-1] == "thin" for line in lines] == [row["thin"] for row in table[:15]]
        chart = CHARTS["language-change"]
        bars = chart.draw(chart.select(index_of(one), {"other": other})).data["bars"]
        flows = [row for row in table if row["source"] != row["target"]][:12]
        assert [(bar["value"], bar["text"].endswith(", thin")) for bar in bars] == [
            (row[share], row["thin"]) for row in flows for share in ("share", "other_share")
        ]


def test_two_greek_pairs_do_not_make_a_sound_zero(web_sample, babel):
    table = {(row["source"], row["target"]): row for row in rows(web_sample, "compare-language-pairs", other=babel)}
    assert (table["el", "en"]["share"], table["el", "en"]["thin"]) == (0, True)


def test_library_shares_of_a_tiny_dataset_are_thin(visitor, crawls, name, tmp_path):
    ingest(name, write_files(tmp_path, {"one.warc": response("")}))
    one, two, *_ = crawls
    page = visitor.get(f"/d/{one}/compare/?other={name}")
    assert {(line[2].split()[0], line[-1]) for line in table_lines(page, "Libraries compared")} == {("0.0%", "thin")}
    assert f"{name} has only 1 domain, so each of its shares is thin" in text_of(page)
    assert "thin" not in text_of(
        visitor.get(f"/d/{one}/compare/?other={two}"), "[data-part='table Libraries compared']"
    )
