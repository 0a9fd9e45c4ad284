import re
from collections import Counter
from itertools import product
from random import Random

import pytest

from ingest.formats.language.codes import language_name
from studies.charts.counted import CountedTable
from studies.registry import CHARTS
from studies.scripts import charts, findings
from studies.scripts.needs import HAS_LOADS
from studies.scripts.study import STUDY
from studies.scripts.tables.counts import SCRIPT_FILES, WIDGETS
from studies.scripts.tables.hosts import describe_exposure
from tests.support.in_process import build_of, ingest, keyed, rows, select, write_files
from tests.support.known_loads import as_wat_shows, libraries
from tests.support.pages import text_of
from tests.support.random_crawls import SCRIPTS, KnownPage, shard_files

WAYS = {"tag": "script tag", "deferred": "deferred script", "inline": "inline code", "implied": "another library"}


def draw(name, chart, **values):
    return chart.draw(chart.select(build_of(name), values))


def test_the_headline_names_a_leader_and_owns_up_to_a_tie(crawls, name, tmp_path):
    scripts = tuple((*script, False) for script in (SCRIPTS[1], SCRIPTS[5]))
    ingest(
        name, write_files(tmp_path, shard_files([KnownPage(0, "http://a.org/", "a.org", "en", (), scripts, ())], "wat"))
    )
    verbs = Counter()
    for dataset, measure in product([*crawls, name], ["domains", "pages"]):
        build, share_of = build_of(dataset), f"{measure[:-1]}_share"
        whole = rf"At least (\S+)% of the (\d+) {measure}? examined"
        share, total, leader, verb = re.fullmatch(
            rf"{whole} loaded (.+)\. (That tied for the most of any library|No other library was as common)\.",
            findings.headline(build, {"by": measure}),
        ).groups()
        assert int(total) == build.facts["pages" if measure == "pages" else "crawled_domains"]
        shares = keyed(dataset, "libraries", "library", share_of)
        assert ("tied" in verb) == (list(shares.values()).count(shares[leader]) > 1)
        verbs[verb] += 1
        owner_share, _, owner, host, host_share = re.fullmatch(
            rf"{whole} ran code from (.+)\. No single host served more of them than (.+), at (\S+)%\.",
            findings.describe_dependence(build, {"by": measure}),
        ).groups()
        for table, key, named, said in [
            ("libraries", "library", leader, share),
            ("script-owners", "owner", owner, owner_share),
            ("script-hosts", "host", host, host_share),
        ]:
            shares = keyed(dataset, table, key, share_of)
            assert float(said) == pytest.approx(shares[named], abs=0.051)
            assert shares[named] == max(shares.values())
    assert len(verbs) == 2


@pytest.mark.parametrize(
    "chart",
    [one.chart for one in STUDY.tables if isinstance(one, CountedTable) and one is not WIDGETS],
    ids=lambda c: c.name,
)
def test_a_bar_says_no_more_than_its_row(crawls, chart):
    random = Random(chart.name)
    for name in crawls:
        by, search = random.choice(["pages", "domains"]), random.choice(["", "s", "J"])
        drawing = draw(name, chart, by=by, q=search)
        table = keyed(name, chart.table.name, chart.table.columns[0].name, f"{by} {by[:-1]}_share", q=search)
        assert {bar["label"]: bar["text"] for bar in drawing.data["bars"]} == {
            label: f"{count} ({share:.1f}%)" for label, (count, share) in table.items()
        }
        assert drawing.note.startswith(f"The number of {by} that")
        assert drawing.title.endswith(f", among names with “{search}”") == bool(search)


def test_a_ranking_says_how_much_of_its_table_it_draws(demo):
    assert f"Drawn: the first 15 of {len(rows(demo, 'script-files'))}." in draw(demo, SCRIPT_FILES.chart).note


@pytest.mark.parametrize("chart", charts.BREAKDOWNS, ids=lambda chart: chart.name)
def test_a_breakdown_draws_its_largest_groups_and_says_how_many_it_leaves_out(known, chart, monkeypatch):
    (crawl, name, _), random, key = known, Random(chart.name + known[1]), chart.table.columns[1]
    for library in ("", random.choice(["jQuery", "Bootstrap", "React"])):
        monkeypatch.setattr(charts, "MAX_BARS", most := random.choice([2, 15, 22]))
        drawing = draw(name, chart, library=library)
        table = [row for row in rows(name, chart.table.name, library=library) if row[key.name] not in ("und", "mul")]
        assert drawing.title.startswith(f"{library or 'Libraries'} by ")
        assert re.findall(r"Drawn: the first (\d+) of (\d+)", drawing.note) == (
            [(str(most), str(len(table)))] if len(table) > most else []
        )
        for bar, row in zip(drawing.data["bars"], table[:most], strict=True):
            group = language_name(row["language"]) if key.name == "language" else row[key.name] or key.blank
            group = WAYS.get(group, group)
            group = f".{group}" if key.name == "tld" else group
            assert bar["label"] == (group if library else f"{row['library']}: {group}")
            whole = {
                "that load the library": [page for page in crawl if row["library"] in libraries(page)],
                "in each language": [page for page in crawl if page.language == row[key.name]],
                "under each top-level domain": [page for page in crawl if page.domain.endswith(f".{row[key.name]}")],
            }[re.match(r"Of the pages (.+?), the share that", drawing.note)[1]]
            assert bar["text"] == f"{100 * row['pages'] / len(whole):.1f}% ({row['pages']})"


def test_a_heat_map_names_its_filters_and_draws_the_rows_that_pass_them(crawls):
    for name in crawls:
        for values, words in [
            ({}, "also load the column's."),
            ({"library": "jquery"}, "Only the row of jQuery."),
            ({"among": "react,jquery,bootstrap"}, "Only among React, jQuery and Bootstrap."),
        ]:
            drawing = draw(name, CHARTS["library-matrix"], **values)
            assert drawing.note.endswith(words)
            assert {(cell["row"], cell["column"]): cell["value"] for cell in drawing.data["cells"]} == keyed(
                name, "library-pairs", "library other", "share", **values
            )


def test_a_heat_map_of_one_rare_library_has_its_row(demo):
    rare = rows(demo, "libraries")[-1]["library"]
    assert {cell["row"] for cell in draw(demo, CHARTS["library-matrix"], library=rare).data["cells"]} == {rare}


def test_exposure_says_when_it_counts_the_hosts_under_a_host(crawls):
    for name in crawls:
        for host in ("scripts.net", "cdn.scripts.net"):
            table = rows(name, "exposed-domains", host=host)
            domains, under, plain, tagged = re.fullmatch(
                rf"At least (\d+) domains? \S+ would run code from {host}( or a host under it)?: "
                r"(\S+)% of (?:them|the (\d+) with a tag for it) .*",
                describe_exposure(select(name, "exposed-domains", host=host)),
            ).groups()
            assert int(domains) == len({row["domain"] for row in table})
            assert bool(under) == any(row["host"] != host for row in table)
            over_http = {row["domain"] for row in table if row["over_http"]}
            assert float(plain) == pytest.approx(100 * len(over_http) / int(tagged or domains), abs=0.051)
            assert int(tagged or domains) == len({row["domain"] for row in table if row["over_http"] is not None})


def test_a_search_counts_the_pages_that_its_sentence_describes(visitor, crawls):
    random, names = Random(3), ["jQuery", "Bootstrap", "React", "Google Analytics"]
    for name, pages in crawls.items():
        for _ in range(2):
            *having, lacking = random.sample(names, random.randint(1, 3))
            page = visitor.get(f"/d/{name}/scripts/libraries/", {"having": ",".join(having), "lacking": lacking})
            count, wanted, unwanted = re.match(
                r"(\d+) of the \d+ pages examined \S+ loaded (.+) but not (.+?)\.", text_of(page, "#finding")
            ).groups()
            loaded = [libraries(one if build_of(name).has(HAS_LOADS) else as_wat_shows(one)) for one in pages]
            required = set(wanted.split(" and ")) - {"any library"}
            assert int(count) == sum(bool(its) and required <= its and unwanted not in its for its in loaded)
            assert "ower bound" not in text_of(page, "#caveat") + text_of(
                page, '[data-part="chart library-companions"]'
            )
