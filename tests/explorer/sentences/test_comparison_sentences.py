"""What a comparison marks as thin, against the pages and counts that went in."""

import re
from collections import Counter
from itertools import permutations

import pytest

from ingest.formats.language.codes import language_name
from ingest.sources.source import Source
from studies.registry import CHARTS
from tests.support.archives import response
from tests.support.in_process import build_of, import_pairs, ingest, keyed, rows, work_on, write_files
from tests.support.pages import chart_data, table_lines, text_of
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
    is_zero_of_few = len(of_source) < 30 and not any(link[1] == target for link in of_source)
    return len({link[2] for link in behind}) < 5 or on_one_host or is_zero_of_few


@pytest.mark.slow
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
        by_name = {(language_name(row["source"]), language_name(row["target"])): row for row in table}
        assert [by_name[line[0], line[1]] for line in lines[:14]] == table[:14]
        assert [line[-1] == "thin" for line in lines] == [by_name[line[0], line[1]]["thin"] for line in lines]
        chart = CHARTS["language-change"]
        bars = chart.draw(chart.select(build_of(one), {"other": other})).data["bars"]
        flows = [by_name[tuple(bar["label"].split(" → "))] for bar in bars[::2]]
        assert flows[:11] == [row for row in table if row["source"] != row["target"]][:11]
        assert [(bar["value"], bar["text"].endswith(", thin")) for bar in bars] == [
            (row[share], row["thin"]) for row in flows for share in ("share", "other_share")
        ]


def import_counts(name, counts, folder, date):
    lines = "".join(f"{source},{target},{count}\n" for (source, target), count in counts.items())
    (file,) = write_files(folder / name, {"pairs.csv": lines.encode()})
    return work_on(import_pairs(name, Source(str(file)), public=True, patience=1, date=date)).name


def test_none_of_eight_links_is_thin_and_the_pair_of_the_headline_is_on_the_page(visitor, name, tmp_path):
    steady = dict.fromkeys(permutations(["de", "en", "fr", "es", "it"], 2), 500)
    old = steady | {("cy", "cy"): 8, ("nl", "nl"): 30}
    new = steady | {("cy", "cy"): 8, ("cy", "en"): 72, ("nl", "nl"): 30, ("nl", "de"): 20}
    one, middle, two = (
        import_counts(name + date, counts, tmp_path, date)
        for date, counts in [("2010", old), ("2015", old), ("2020", new)]
    )
    thin = keyed(one, "compare-language-pairs", "source target", "pairs thin", other=two)
    over_time = keyed(one, "trend-language-pairs", "dataset source target", "pairs thin", **{"with": two})
    assert (thin["cy", "en"], thin["nl", "de"]) == (over_time[one, "cy", "en"], over_time[one, "nl", "de"])
    assert (thin["cy", "en"], thin["nl", "de"]) == ((0, True), (0, False))

    page = visitor.get(f"/d/{one}/compare/?with={two}")
    figures = f"Its share of the linking language's links was 0.0% in {one} (2010) and 40.0% in {two} (2020)."
    assert f"Dutch to German differs most. {figures} That is +40.0 points, as counted." in text_of(page, ".finding")
    assert table_lines(page, "Language pairs compared")[-1][:6] == ["Dutch", "German", "0", "0.0%", "20", "40.0%"]
    assert [bar["value"] for bar in chart_data(page, "language-change")["bars"] if "Dutch" in bar["label"]] == [0, 40]

    page = visitor.get(f"/d/{one}/compare/?with={middle},{two}")
    assert "Dutch to German differs most" in text_of(page, ".finding")
    assert table_lines(page, "Language pairs in each dataset")[-1][:4] == ["Dutch → German", "0.0%", "0.0%", "40.0%"]
    assert f"Dutch → German, added as the last row, rests on 0 links in {one} and 20 links in {two}." in text_of(page)


def test_whatever_a_headline_names_is_in_its_table_and_its_chart(visitor, crawls, imports):
    named = 0
    for one, other in zip([*crawls, *imports], [*imports, *crawls], strict=True):
        page = visitor.get(f"/d/{one}/compare/?other={other}")
        if pair := re.search(r"(\w+) to (\w+)(?: differs most| alone differs| most\.)", text_of(page, ".finding")):
            assert list(pair.groups()) in [line[:2] for line in table_lines(page, "Language pairs compared")]
            assert " → ".join(pair.groups()) in [bar["label"] for bar in chart_data(page, "language-change")["bars"]]
            named += 1
    assert named > 2


def test_two_greek_pairs_do_not_make_a_sound_zero(web_sample, babel):
    table = {(row["source"], row["target"]): row for row in rows(web_sample, "compare-language-pairs", other=babel)}
    assert (table["el", "en"]["share"], table["el", "en"]["thin"]) == (0, True)


def test_library_shares_of_a_tiny_dataset_are_thin(visitor, crawls, name, tmp_path):
    ingest(name, write_files(tmp_path, {"one.warc": response("")}))
    one, two, *_ = crawls
    page = visitor.get(f"/d/{one}/compare/?other={name}")
    assert {(line[4].split()[0], line[-1]) for line in table_lines(page, "Libraries compared")} == {("0.0%", "thin")}
    assert f"{name} has only 1 domain, so each of its shares is thin" in text_of(page)
    assert "thin" not in text_of(
        visitor.get(f"/d/{one}/compare/?other={two}"), "[data-part='table Libraries compared']"
    )
