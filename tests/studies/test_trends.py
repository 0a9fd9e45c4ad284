"""The figures of a trend, against each dataset's own tables and the pages that went in."""

from itertools import pairwise, product
from random import Random

import pytest

from ingest.sources.source import Source
from studies.charts.end_labels import set_apart
from studies.registry import CHARTS
from studies.series.lines import Lines
from studies.series.study import TRENDS
from studies.tables.formatting import points
from studies.tables.parameters import ParameterError
from tests.support import known_loads
from tests.support.in_process import (
    build_of,
    cut,
    export,
    import_pairs,
    ingest,
    keyed,
    rows,
    select,
    work_on,
    write_files,
)
from tests.support.manifests import made_otherwise
from tests.support.random_crawls import SCRIPTS, KnownPage
from tests.support.trends import YEARS, dated_file, harvest

ALL = {"with": ",".join(YEARS)}
PAIRS, LIBRARIES = CHARTS["language-trend"], CHARTS["library-trend"]
PAIR_FIGURES = "pair_share pair_share_low pair_share_high pairs thin"
LIBRARY_FIGURES = " ".join(f"{of}_share{end}" for of in ("page", "domain") for end in ("", "_low", "_high"))


def drawn(chart, name, **values):
    return chart.draw(chart.select(build_of(name), values))


def lines_of(chart, name, values):
    (topic,) = (topic for topic, its_chart in TRENDS.items() if its_chart is chart)
    return Lines(topic, chart.select(build_of(name), values))


def caveats(name, table, **values):
    return " ".join(select(name, table, **values).caveats())


def test_a_pair_has_its_own_tables_figures_or_a_true_zero_or_none(years):
    found = keyed("autumn", "trend-language-pairs", "dataset source target", PAIR_FIGURES, **ALL)
    own = {name: keyed(name, "language-pairs", "source target", PAIR_FIGURES) for name in years}
    pairs = {pair for table in own.values() for pair in table}
    assert set(found) == {(name, *pair) for name, pair in product(years, pairs)}
    kinds = set()
    for (name, source, target), figures in found.items():
        if (source, target) in own[name]:
            kinds.add("counted")
            assert figures == own[name][source, target]
        elif any(source == pair[0] for pair in own[name]) and any(target in pair for pair in own[name]):
            kinds.add("zero")
            other = next(other for other in years if (source, target) in own[other])
            columns = "share share_low share_high pairs"
            assert (
                figures[:4]
                == keyed(name, "compare-language-pairs", "source target", columns, other=other)[source, target]
            )
        else:
            kinds.add("absent")
            assert set(figures) == {None}
    assert kinds == {"counted", "zero", "absent"}


def test_a_library_has_its_own_tables_figures_or_a_true_zero(years):
    found = keyed("frost", "trend-libraries", "dataset library", LIBRARY_FIGURES, **ALL)
    own = {name: keyed(name, "libraries", "library", LIBRARY_FIGURES) for name in years}
    zeros = 0
    for (name, library), figures in found.items():
        loading = [page for page in years[name] if library in known_loads.libraries(page)]
        domains = len({page.domain for page in years[name]})
        assert figures[0] == pytest.approx(100 * len(loading) / len(years[name]))
        assert figures[3] == pytest.approx(100 * len({page.domain for page in loading}) / domains)
        if loading:
            assert figures == own[name][library]
        else:
            zeros += 1
            size = 1 / (1 / domains + 1 / domains**2)
            assert figures[4:] == (0, pytest.approx(100 * 1.96**2 / (size + 1.96**2)))
    assert (len(found), zeros > 0) == (3 * len(own["frost"]), True)


def test_a_library_that_other_rules_do_not_know_is_no_zero(years, name, tmp_path):
    harvest(name, "2010-01-01", [KnownPage(0, "https://a.org/", "a.org", "en", (), (), ())], tmp_path)

    def shares():
        found = keyed(name, "trend-libraries", "dataset library", "page_share", **{"with": "frost"})
        ours = keyed(name, "compare-libraries", "library", "pages share", other="frost")
        theirs = keyed("frost", "compare-libraries", "library", "other_pages other_share", other=name)
        assert ours == theirs
        return [(found[name, library], *ours[library]) for library in ("jQuery", "left-pad")]

    assert shares() == [(0, 0, 0), (0, 0, 0)]
    with made_otherwise(name, library_rules="others"):
        assert shares() == [(0, 0, 0), (None, None, None)]


def test_the_rows_run_from_older_to_newer_whichever_dataset_is_asked(years):
    for table in ("trend-language-pairs", "trend-libraries"):
        assert len({export(name, table, **ALL) for name in years}) == 1
        assert [(row["dataset"], row["date"]) for row in rows("frost", table, **ALL)[:3]] == list(YEARS.items())


def test_a_library_is_named_in_any_case_and_refused_if_no_dataset_knows_it(years):
    assert keyed("spring", "trend-libraries", "dataset", "library", library="LEFT-PAD", **ALL) == dict.fromkeys(
        years, "left-pad"
    )
    assert [row["page_share"] for row in rows("spring", "trend-libraries", library="mootools", **ALL)] == [0, 0, 0]
    with pytest.raises(ParameterError, match="Did you mean jQuery"):
        rows("spring", "trend-libraries", library="jqeury", **ALL)


def test_a_region_keeps_its_own_figures(demo, name, tmp_path):
    (file,) = write_files(tmp_path, {"p.csv": b"ja,zh-cn,30\nja,zh-tw,1\nja,ja,69\n"})
    work_on(import_pairs(name, Source(str(file)), public=True, patience=1))
    values = {"with": name, "source": "Japanese", "target": "zh"}
    assert keyed(demo, "trend-language-pairs", "dataset target", "pair_share thin", **values) == {
        (name, "zh-CN"): (30, False),
        (name, "zh-TW"): (1, True),
        (name, "zh"): (None, None),
        (demo, "zh-CN"): (None, None),
        (demo, "zh-TW"): (None, None),
        (demo, "zh"): keyed(demo, "language-pairs", "source target", "pair_share thin")["ja", "zh"],
    }
    assert f"Only {name} can tell a language's regions apart" in caveats(demo, "trend-language-pairs", **values)


def test_a_dataset_that_cannot_answer_leaves_a_gap_and_says_why(years, web_graph):
    values = {"with": f"autumn,{web_graph}"}
    found = rows("frost", "trend-libraries", **values)
    assert {row["page_share"] is None for row in found if row["dataset"] == web_graph} == {True}
    assert f"{web_graph} has no pages" in caveats("frost", "trend-libraries", **values)
    assert [tick["label"] for tick in drawn(LIBRARIES, "frost", **values).data["ticks"]] == ["2020", "2025"]
    own = keyed(web_graph, "language-pairs", "source target", PAIR_FIGURES)
    found = keyed("frost", "trend-language-pairs", "dataset source target", PAIR_FIGURES, **values)
    assert {pair: found[web_graph, *pair] for pair in own} == own


def test_the_paper_is_of_2012_and_only_its_own_points_are_suspect(babel, demo):
    trend = select(demo, "trend-language-pairs", source="ja", target="pt", **{"with": babel})
    by_name = {row["dataset"]: row for row in trend.rows()}
    marks = {name: [doubt.mark for doubt in trend.presentation.doubts(row)] for name, row in by_name.items()}
    assert (by_name[babel]["date"], marks[babel], "charset error?" in marks[demo]) == (
        "2012",
        ["charset error?"],
        False,
    )


def test_time_is_to_scale(years):
    def axis():
        ticks = drawn(LIBRARIES, "frost", library="jQuery", **ALL).data["ticks"]
        return [tick["label"] for tick in ticks], [later["at"] - earlier["at"] for earlier, later in pairwise(ticks)]

    assert axis() == (["2015", "2020", "2025"], [2010, 1553])
    with made_otherwise("autumn", date="2015-06-02"):
        assert axis()[0] == ["2015-04", "2015-06", "2025-01"]
    with made_otherwise("frost", captured_from="1999-01-01"):  # one stray date
        assert axis()[0] == ["2015", "2020", "2025"]


_ONE_CRAWL, _ONE_DECADE = {"source": "CC-MAIN-2025-05"}, {"captured_from": "2016-01-01", "captured_until": "2026-01-01"}


@pytest.mark.parametrize(
    ("autumn", "frost", "why"),
    [
        ({"date": YEARS["frost"]}, {}, "autumn and frost are of the same time"),
        (_ONE_CRAWL, _ONE_CRAWL, "autumn and frost are of the same time"),
        (_ONE_DECADE, _ONE_DECADE, "autumn and frost are of the same time"),
        ({}, {"date": None}, "not all have a date"),
        ({}, {"domain_list": "a list"}, "they are of different parts of the web"),
        ({}, {"manifest": {"request": {"values": {"suffix": "de"}}}}, "they are of different parts of the web"),
    ],
    ids=str,
)
def test_what_is_no_series_in_time_is_drawn_as_bars(years, visitor, autumn, frost, why):
    shares = keyed("frost", "trend-libraries", "library dataset", "page_share", **ALL)
    with made_otherwise("autumn", **autumn), made_otherwise("frost", **frost):
        one, all_ = drawn(LIBRARIES, "frost", library="jQuery", **ALL), drawn(LIBRARIES, "frost", **ALL)
        paths = ("compare/?with=spring,autumn", "compare/?with=autumn", "library-trend/?with=autumn")
        pages = [visitor.get(f"/d/frost/{path}").text for path in paths]
    assert (one.spec, one.title, all_.title) == ("bars", "jQuery in each dataset", "Libraries in each dataset")
    assert {bar["label"]: bar["value"] for bar in one.data["bars"]} == {name: shares["jQuery", name] for name in years}
    assert [bar["value"] for bar in all_.data["bars"]] == [shares[x["label"], x["series"]] for x in all_.data["bars"]]
    assert (f"no series in time: {why}." in all_.note, len(all_.data["bars"])) == (True, 18)
    assert [("Libraries" in page, "over time" in page) for page in pages] == [(True, False)] * 3


def test_the_order_of_undated_datasets_and_of_equal_dates_is_stated(years):
    with made_otherwise("autumn", date=YEARS["spring"]):
        assert "in order of name and version: autumn and spring." in caveats("frost", "trend-libraries", **ALL)
    with made_otherwise("frost", date=None):
        assert "Undated, and so placed first: frost." in caveats("frost", "trend-libraries", **ALL)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"kind": "wat"}, "kind of dataset: WAT extracts against full pages (WARC, ARC)"),
        ({"synthetic": True}, "kind of dataset: synthetic against real"),
        (
            {"sites": "some", "directory": "hosts.csv"},  # without a directory, chosen sites have no language pairs
            "language directory: hosts.csv against none; in choice of pages: chosen sites' pages against all pages",
        ),
        (
            {"manifest": {"request": {"values": {"home_page": True}}}},
            "choice of pages: all pages, home pages first against all pages",
        ),
        (
            {"sites": "some", "directory": "hosts.csv", "manifest": {"request": {"values": {"release": "one"}}}},
            "language directory: hosts.csv against none; in choice of pages: chosen sites' pages, of the best ranked",
        ),
        ({"manifest": {"request": {"values": {"release": "as a graph has"}}}}, None),
        ({"detector": "CLD2"}, "language detector: CLD2 against fastText"),
        ({"missing_originals": "Many."}, "revisits without their originals: many against few or none"),
        ({"directory": "hosts.csv"}, "language directory: hosts.csv against none"),
        ({"library_rules": "others", "manifest": {"page_table_versions": [3]}}, None),
        ({"platform_list": "another"}, "platform list"),
        ({"domain_list": "a list", "source": "elsewhere"}, "list of domains"),
        ({"manifest": {"page_table_versions": [2]}}, "version of the reader: 2 against "),
        ({"source": "Common Crawl, CC-MAIN-2025-05", "crawl": "CC-MAIN-2025-05", "seed": 3}, None),
        ({"advisories": "newer", "owner_list": "newer", "type_model": "newer"}, None),
    ],
    ids=str,
)
def test_the_point_that_was_made_differently_is_marked_and_the_difference_named(years, change, named):
    with made_otherwise("frost", **change):
        said, drawing = caveats("frost", "trend-language-pairs", **ALL), drawn(PAIRS, "frost", **ALL)
        marked = {row["dataset"] for row in rows("frost", "trend-language-pairs", **ALL) if row["made_differently"]}
    assert marked == ({"frost"} if named else set())
    if "domain_list" not in change:  # which makes it no series, and so bars
        assert {one["tip"].split(", ")[1].split()[0] for one in drawing.data["points"] if one.get("diamond")} == marked
    assert f"frost was made differently from autumn, in {named}" in said if named else "differently" not in said


def test_each_crawls_own_directory_is_the_same_method(years):
    def of_crawl(name, crawl, directory):
        return made_otherwise(name, {"directory_key": directory}, source=f"Common Crawl, {crawl}", directory=directory)

    for directory, is_different in (("CC-MAIN-2025-05", False), ("CC-MAIN-2019-04", True)):
        with of_crawl("autumn", "CC-MAIN-2020-40", "CC-MAIN-2020-40"), of_crawl("frost", "CC-MAIN-2025-05", directory):
            said = caveats("frost", "trend-language-pairs", **{"with": "autumn"})
        assert ("in language directory" in said) == is_different


def test_a_slice_of_other_pages_was_made_differently(years, name):
    cut(name, build_of("frost").dataset, suffix="de")
    said = caveats(name, "trend-libraries", **{"with": "autumn,frost"})
    assert "in choice of pages: all pages under .de against all pages." in said


def test_a_slice_of_a_slice_is_judged_by_the_filters_of_both(years, name):
    cut(f"{name}-de", build_of("frost").dataset, suffix="de")
    cut(name, build_of(f"{name}-de").dataset, since="2000")
    said = caveats(name, "trend-libraries", **{"with": "autumn,frost"})
    assert "in choice of pages: all pages under .de against all pages." in said


@pytest.mark.slow
def test_the_years_of_one_collection_are_made_alike(years, name, tmp_path):
    whole = ingest(name, [dated_file(years[year], YEARS[year], tmp_path) for year in ("autumn", "frost")])
    for year in ("2020", "2025"):
        cut(f"{name}{year}", whole, since=year, until=year)
    columns = "page_share page_share_low page_share_high made_differently"
    found = keyed(f"{name}2025", "trend-libraries", "date library", columns, **{"with": f"{name}2020"})
    assert found == keyed("frost", "trend-libraries", "date library", columns, **{"with": "autumn"})


def test_pages_per_domain_mark_only_a_share_of_domains(years):
    depths = [len(pages) / len({page.domain for page in pages}) for pages in years.values()]
    assert f"differ: {depths[0]:.3g} in spring, {depths[1]:.3g} in autumn" in caveats("frost", "trend-libraries", **ALL)
    assert "per domain" not in caveats("frost", "trend-language-pairs", **ALL)
    for by, marked in (("pages", False), ("domains", True)):
        drawing = drawn(LIBRARIES, "frost", library="jQuery", by=by, **ALL)
        assert [point["diamond"] for point in drawing.data["points"]] == [marked, False, False]


def test_a_chart_draws_the_first_lines_between_languages_and_says_so(years):
    table, drawing = rows("frost", "trend-language-pairs", **ALL), drawn(PAIRS, "frost", **ALL)
    assert all(row["source"] != row["target"] for row in table[:18])
    assert [(one["share"], one["low"], one["high"]) for one in drawing.data["points"] if one["tip"]] == [
        (row["pair_share"], row["pair_share_low"], row["pair_share_high"])
        for row in table[:18]
        if row["pair_share"] is not None
    ]
    assert f"Drawn: the first 6 of {len(table) // 3}." in drawing.note
    within = drawn(PAIRS, "frost", source="de", target="de", **ALL)
    assert (within.title, len(within.data["labels"])) == ("Links from German to German over time", 1)


def test_a_change_between_the_ends_is_that_of_their_comparison(years):
    for chart in (PAIRS, LIBRARIES):
        with made_otherwise("spring", date="2022"):
            lines = lines_of(chart, "spring", ALL)
        table = chart.table.name.replace("trend", "compare")
        compared = {lines.topic.key_of(row): row for row in rows("autumn", table, other="frost")}
        changes = {lines.topic.key_of(line["frost"]): lines.change(line) for line in lines.first(50)}
        assert {key: (changes[key].size, *changes[key].interval) for key in compared} == {
            key: pytest.approx((row["change"], row["change_low"], row["change_high"])) for key, row in compared.items()
        }
        assert compared


@pytest.mark.slow
def test_the_sentence_names_what_changed_most_from_the_oldest_to_the_newest(name, tmp_path):
    for year, (react, bootstrap) in {2001: (10, 40), 2002: (0, 100), 2003: (45, 30)}.items():
        pages = [
            KnownPage(0, f"https://s{n}.org/", f"s{n}.org", "en", (), scripts, ())
            for n in range(100)
            for scripts in [((*SCRIPTS[5], False),) * (n < react) + ((*SCRIPTS[4], False),) * (n < bootstrap)]
        ]
        harvest(f"{name}{year}", f"{year}-01-01", pages, tmp_path)

    def said(**values):
        values["with"] = f"{name}2001,{name}2002"
        return lines_of(LIBRARIES, f"{name}2003", values).headline()[0].replace(name, "")

    assert said().startswith(
        "Of 2 libraries compared, React differs most. Its share of pages was 10.0% in 2001 (2001-01-01) and 45.0% in "
        "2003 (2003-01-01).\nThat is as counted. For sites like these, it is +35.0 points, with"
    )
    assert "it is −10.0 points" in said(library="bootstrap")
    # Newcombe's interval for 10 and 45 of 100, at the effective size of 99.0.
    assert said(by="domains").endswith("+35.0 points, with a 95% interval of +23.0 to +45.8.")


def test_a_change_has_a_sign_unless_it_is_nothing():
    assert list(map(points, [12.34, -0.26, 0.02, -0.0004, 0])) == [
        f"{text} points" for text in ("+12.3", "−0.3", "+0.02", "0.0", "0.0")
    ]


def test_labels_are_set_apart_in_order_and_stay_put_where_there_is_room():
    random = Random(0)
    for _ in range(300):
        wanted = sorted(random.choice([0, 320, random.uniform(0, 320)]) for _ in range(random.randint(1, 8)))
        placed = set_apart([(middle, 30) for middle in wanted], 320)
        assert all(later - earlier > 29.999 for earlier, later in pairwise([-15, *placed, 335]))
    assert set_apart([(50, 30), (100, 30), (110, 30), (250, 30)], 320) == [50, 90, 120, 250]
    assert set_apart([(100, 10), (110, 10), (120, 30)], 320) == pytest.approx([290 / 3, 320 / 3, 380 / 3])


def test_a_languages_links_to_itself_are_quoted_only_on_their_own(years):
    def said(**values):
        return lines_of(PAIRS, "frost", {"with": "autumn", **values}).headline()[0]

    assert all("of different languages" in sentence for sentence in (said(), said(source="de")))
    assert "different languages" not in said(source="de", target="de")
