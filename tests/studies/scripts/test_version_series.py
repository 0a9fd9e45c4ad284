"""Versions in major series, in one dataset and in a trend."""

from collections import defaultdict

import pytest

from studies.registry import CHARTS
from studies.tables.parameters import ParameterError
from tests.support import known_loads
from tests.support.in_process import build_of, keyed, rows
from tests.support.pages import link_named, text_of


def pages_by_series(crawl):
    found = defaultdict(list)
    for page in crawl:
        loads = (load for load in known_loads.loads(page) if load.library)
        for one in {(load.library, load.version and load.version.split(".")[0] + ".x") for load in loads}:
            found[one].append(page)
    return found


def counts(pages):
    return len(pages), len({page.domain for page in pages})


def test_a_site_counts_once_in_each_series(known, visitor):
    crawl, name, _ = known
    found = keyed(name, "library-versions", "library version", "pages domains", major=1)
    assert found == {one: counts(pages) for one, pages in pages_by_series(crawl).items()}
    stated = [row for row in rows(name, "library-versions", library="jQuery") if (row["version"] or "")[:2] == "1."]
    assert sum(row["domains"] for row in stated) > found["jQuery", "1.x"][1]
    behind = rows(name, "site-scripts", library="jQuery", version="1.x")
    assert len({row["domain"] for row in behind}) == found["jQuery", "1.x"][1]
    library = visitor.get(f"/d/{name}/scripts/library/?library=jQuery")
    assert "version=1.x" in visitor.get(link_named(library, "Its versions by major series")).text


def test_a_trend_follows_one_series(moved, visitor):
    crawls = {name: [one.page for one in side] for name, side in zip(("then", "now"), moved, strict=True)}

    def trend(version, columns="pages domains", library="jquery"):
        return keyed(
            "now", "trend-libraries", "dataset", columns, library=library, library_version=version, **{"with": "then"}
        )

    expected = {name: counts(pages_by_series(crawl)["jQuery", "3.x"]) for name, crawl in crawls.items()}
    assert trend("3") == trend("3.x") == trend("V3.*") == expected
    assert trend("3", "page_share") == pytest.approx({x: 100 * expected[x][0] / len(crawls[x]) for x in crawls})
    assert trend("1.1") == trend("9") == dict.fromkeys(crawls, (0, 0))  # 1.12.4 is not of 1.1
    assert trend("1.12") == trend("1.12.4") != trend("1")
    figures = "pages domains page_share_low domain_share_high"
    assert trend("1", figures, "left-pad") == trend("", figures, "left-pad")  # which has one version

    chart, values = CHARTS["library-trend"], {"with": "then", "library": "jquery", "library_version": "3"}
    assert chart.draw(chart.select(build_of("now"), values)).title == "jQuery 3.x over time"
    assert f"jQuery 3.x rests on {expected['then'][0]} pages in then" in text_of(visitor.get("/d/now/compare/", values))
    for library, version, said in (("", "3", "needs a library"), ("jQuery", "three", "a series such as 3.x")):
        with pytest.raises(ParameterError, match=said):
            trend(version, library=library)


def test_beside_wat_a_series_is_counted_in_what_wat_shows(known):
    crawl, warc, wat = known
    found = keyed(
        warc, "trend-libraries", "dataset", "pages domains", library="jQuery", library_version=1, **{"with": wat}
    )
    assert found == dict.fromkeys(
        (warc, wat), counts(pages_by_series(map(known_loads.as_wat_shows, crawl))["jQuery", "1.x"])
    )
