"""Intervals against their definition, and against the truth in simulations."""

import hashlib
import math
from collections import Counter, defaultdict
from dataclasses import replace
from urllib.parse import urlsplit

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ingest import storage
from ingest.formats.hosts.urls import site_of_name, site_of_url
from studies.registry import CHARTS
from studies.series.findings import find_in_comparison
from studies.series.libraries import LIBRARIES
from studies.tables.intervals import MACROS
from tests.support import known_loads
from tests.support.in_process import build_of, ingest, keyed, rows, select, write_files
from tests.support.manifests import change_manifest
from tests.support.pages import table_lines, text_of
from tests.support.random_crawls import SCRIPTS, KnownPage, domain_of, shard_files

Z = 1.96


def wilson(parts, wholes):
    """From each domain's part and whole."""
    total = wholes.total()
    share, unevenness = parts.total() / total, sum(whole**2 for whole in wholes.values()) / total**2
    variance = sum((parts[domain] - share * whole) ** 2 for domain, whole in wholes.items()) / total**2
    size = min(total, 1 / ((variance / share / (1 - share) if 0 < share < 1 else unevenness) + unevenness**2))
    centre, half = share + Z**2 / 2 / size, Z * math.sqrt(share * (1 - share) / size + Z**2 / 4 / size**2)
    return pytest.approx([100 * (centre + side * half) / (1 + Z**2 / size) for side in (-1, 1)], abs=1e-6)


def pair_counts(name, domain_of=domain_of):
    parts, wholes = defaultdict(Counter), defaultdict(Counter)
    for link in rows(name, "host-links"):
        if {"und", "mul"}.isdisjoint(pair := (link["source_language"], link["target_language"])):
            parts[pair][domain_of(link["source"])] += 1
            wholes[pair[0]][domain_of(link["source"])] += 1
    return parts, wholes


def library_counts(crawl):
    parts = defaultdict(Counter)
    for page in crawl:
        for library in known_loads.libraries(page):
            parts[library][page.domain] += 1
    return parts, Counter(page.domain for page in crawl)


def test_the_tables_have_the_intervals_of_the_definition(known):
    crawl, name, _ = known
    parts, wholes = pair_counts(name)
    found = keyed(name, "language-pairs", "source target", "pair_share_low pair_share_high")
    assert found == {pair: wilson(counts, wholes[pair[0]]) for pair, counts in parts.items()}
    parts, pages = library_counts(crawl)
    for by, count in (("page", lambda counts: counts), ("domain", lambda counts: Counter(list(counts)))):
        found = keyed(name, "libraries", "library", f"{by}_share_low {by}_share_high")
        assert found == {library: wilson(count(counts), count(pages)) for library, counts in parts.items()}


def test_a_web_graph_and_an_import_have_none(web_graph, imported, visitor):
    for name in (web_graph, imported):
        assert set(keyed(name, "language-pairs", "source target", "pair_share_low pair_share_high").values()) == {
            (None, None)
        }
        assert "nterval" not in text_of(visitor.get(f"/d/{name}/languages/?same=1"))


def test_pages_and_charts_show_the_intervals_of_their_rows_and_what_those_leave_out(demo, visitor):
    def said(row, share):
        return f"{row[f'{share}_low']:.1f}% to {row[f'{share}_high']:.1f}%"

    pair, page = rows(demo, "language-pairs", same=0)[0], visitor.get(f"/d/{demo}/languages/?same=0")
    assert table_lines(page, "Language pairs")[0][
        3
    ] == "{pair_share:.1f}% {pair_share_low:.1f}–{pair_share_high:.1f}".format(**pair)
    assert "leave out the crawl's own bias, and links to hosts of unknown language" in text_of(page)
    library, page = rows(demo, "libraries")[0], visitor.get(f"/d/{demo}/scripts/")
    own_page = visitor.get(f"/d/{demo}/scripts/library/?library={library['library']}")
    assert f"domains; 95% interval {said(library, 'domain_share')}." in text_of(own_page, "#finding small")
    assert "Intervals cover sampling error alone" in text_of(page, "#caveat")

    chart, build = CHARTS["top-libraries"], build_of(demo)
    for by, whole in (("page", build.facts["pages"]), ("domain", build.facts["crawled_domains"])):
        ends = keyed(demo, "libraries", "library", f"{by}_share_low {by}_share_high")
        for bar in chart.draw(chart.select(build, {"by": f"{by}s"})).data["bars"]:
            assert (100 * bar["low"] / whole, 100 * bar["high"] / whole) == pytest.approx(ends[bar["label"]])
            assert bar["low"] < bar["value"] < bar["high"]


@pytest.mark.slow
def test_a_change_has_the_interval_of_the_definition(known, name, tmp_path):
    crawl, ours, _ = known
    later = [replace(page, scripts=page.scripts[: 2 + page.shard]) for page in crawl if not page.domain.endswith("de")]
    ingest(name, write_files(tmp_path, shard_files(later)))

    def residuals(parts, wholes):
        share, groups = parts.total() / wholes.total(), Counter()
        for domain, whole in wholes.items():
            groups[hashlib.md5(domain.encode()).hexdigest()[:3]] += parts[domain] - share * whole
        return groups

    def check(row, first, second):
        one, two = residuals(*first), residuals(*second)
        scale = math.hypot(*one.values()) * math.hypot(*two.values())
        r = sum(one[group] * two[group] for group in one) / scale if scale > 1e-6 else 0
        assert [row["share_low"], row["share_high"]] == wilson(*first)
        assert [row["other_share_low"], row["other_share_high"]] == wilson(*second)
        for end, side, opposite in (("low", -1, "high"), ("high", 1, "low")):
            a, b = abs(row[f"share_{opposite}"] - row["share"]), abs(row[f"other_share_{end}"] - row["other_share"])
            assert row[f"change_{end}"] == pytest.approx(
                row["change"] + side * math.sqrt(a * a + b * b - 2 * r * a * b)
            )

    libraries, pairs = [library_counts(crawl), library_counts(later)], [pair_counts(ours), pair_counts(name)]
    for row in (compared := rows(ours, "compare-libraries", other=name)):
        check(row, *((parts[row["library"]], wholes) for parts, wholes in libraries))
    for row in (more := rows(ours, "compare-language-pairs", other=name)):
        check(row, *((parts[row["source"], row["target"]], wholes[row["source"]]) for parts, wholes in pairs))
    assert min(len(compared), len(more)) > 4


@pytest.mark.slow
def test_a_difference_is_called_a_change_only_beyond_its_interval_or_as_counted(name, tmp_path):
    def harvest(label, first_site, with_react):
        pages = [
            KnownPage(0, f"https://{host}/", host, "en", (), ((*SCRIPTS[5], False),) * (n < with_react), ())
            for n, host in enumerate(f"s{first_site + n}.org" for n in range(100))
        ]
        return ingest(f"{name}-{label}", write_files(tmp_path / label, shard_files(pages, "wat")))

    def headline(other):
        compared = select(before, "compare-libraries", other=other)
        return find_in_comparison(LIBRARIES, compared, compared.rows()).text

    before, same_sites, other_sites = harvest("a", 0, 40), harvest("b", 0, 50), harvest("c", 100, 50)
    figures = f"was 40.0% in {before} (undated) and 50.0% in {other_sites} (undated).\nThat is as counted. For sites"
    assert (figures in headline(other_sites), headline(other_sites).endswith("which includes zero.")) == (True, True)
    assert "change" not in headline(other_sites)

    change_manifest(before, is_sample=True)
    assert headline(other_sites) == "Of 1 library compared, none differs by more than sampling error allows."
    assert "React alone differs by more than sampling error allows. Its share of pages was 40.0%" in headline(
        same_sites
    )


def coverage(parts, wholes, domains, size, random):
    """Of 2,000 samples of `size` domains, the percentage whose interval holds the share of all."""
    drawn = random.integers(len(domains), size=(2000, size))
    y, x = (np.array([counts[domain] for domain in domains])[drawn] for counts in (parts, wholes))
    sums = {"part": y, "whole": x, "yy": y * y, "xy": x * y, "xx": x * x}
    with duckdb.connect() as connection:
        connection.execute(MACROS).register("samples", pa.table({name: one.sum(axis=1) for name, one in sums.items()}))
        return connection.execute(
            """
            SELECT 100 * avg(($truth BETWEEN share_bound(share, size, -1) AND share_bound(share, size, 1))::INTEGER)
            FROM (SELECT 100 * part / whole AS share, effective_size(part, whole, yy, xy, xx) AS size FROM samples)
            """,
            {"truth": 100 * parts.total() / wholes.total()},
        ).fetchone()[0]


@pytest.mark.parametrize(("size", "least"), [(100, 88), (1000, 91)])
def test_intervals_hold_the_truth_in_samples_of_real_domains(web_sample, size, least):
    """docs/methods.md quotes what this prints."""
    pages = Counter(site_of_url(row["url"]).domain for row in rows(web_sample, "pages"))
    parts, wholes = pair_counts(web_sample, lambda host: site_of_name(host).domain)
    pairs = [(counts, wholes[pair[0]]) for pair, counts in parts.items() if len(counts) >= 5]

    files = defaultdict(Counter)
    for shard in build_of(web_sample).dataset.shards.all():
        for page in pq.read_table(storage.address(shard.page_table), columns=["domain", "scripts"]).to_pylist():
            for file in {urlsplit(script["url"]).path.rpartition("/")[2].lower() for script in page["scripts"]}:
                files[file][page["domain"]] += 1
    scripts = [(files[row["file"]], pages) for row in rows(web_sample, "script-files")[:20]]

    random = np.random.default_rng(0)
    for label, shares in (("pairs", pairs), ("scripts", scripts)):
        held = [coverage(*share, sorted(pages), size, random) for share in shares]
        print(
            f"{size} domains, {len(held)} {label}: {min(held):.1f}% to {max(held):.1f}%, median {np.median(held):.1f}%"
        )
        assert (min(held) >= least, np.median(held) < 98) == (True, True), held
