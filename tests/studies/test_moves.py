"""Who kept, added and dropped a library, against a count of the pages that went in."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import product

import pytest
from selectolax.lexbor import LexborHTMLParser

from ingest.formats.hosts.urls import ascii_url
from studies.builds.sql_files import adapter_files, product_files
from studies.registry import CHARTS
from studies.scripts.recognition.recogniser import OTHER_PACKAGE
from studies.tables.parameters import ParameterError
from tests.support import known_loads
from tests.support.archives import gzipped, response
from tests.support.in_process import build_of, cut, export, ingest, keyed, rows, select, write_files
from tests.support.manifests import changed_manifest, stored_manifest
from tests.support.moves import captures, read_year
from tests.support.pages import table_lines, text_of
from tests.support.random_crawls import as_wat
from tests.support.rules import load_rules

CATEGORIES = defaultdict(lambda: OTHER_PACKAGE, {rule.name: rule.category for rule in load_rules().libraries})


def by_brute_force(older, newer, seen_as=lambda page: page, site_of=lambda page: page.domain):
    """Each site's move of each library, the switches, and the sites and addresses that were compared."""
    sides = [[one for one in side if not one.is_challenge] for side in (older, newer)]
    shared = {one.key for one in sides[0]} & {one.key for one in sides[1]}
    ways = before, after = defaultdict(set), defaultdict(set)
    for side, its_ways in zip(sides, ways, strict=True):
        for page in (one.page for one in side if one.key in shared):
            for load in known_loads.loads(seen_as(page)):
                if load.library:
                    its_ways[site_of(page), load.library].add(load.how)
    moves = {one: "kept" if one in after else "dropped" for one in before} | {
        one: "added" for one in after if one not in before
    }
    gone, come = ([one for one in its if moves[one] != "kept" and its[one] != {"implied"}] for its in ways)
    switches = {
        (site, a, b) for site, a in gone for other, b in come if (site, CATEGORIES[a]) == (other, CATEGORIES[b])
    }
    return moves, switches, (len({site_of(one.page) for one in sides[0] if one.key in shared}), len(shared))


def assert_agrees(name, other, expected):
    moves, switches, reach = expected
    assert keyed(name, "site-moves", "site library", "move", other=other) == moves
    counts = Counter((library, move) for (_, library), move in moves.items())
    assert keyed(name, "library-moves", "library", "kept added dropped", other=other) == {
        library: tuple(counts[library, move] for move in ("kept", "added", "dropped")) for library, _ in counts
    }
    assert keyed(name, "library-switches", "dropped added", "sites", other=other) == Counter(x[1:] for x in switches)
    assert select(name, "library-moves", other=other).basis.reach[:2] == reach
    assert (set(moves.values()), len(switches) > 1) == ({"kept", "added", "dropped"}, True)


def test_moves_run_from_older_to_newer_whichever_is_asked(moved):
    assert_agrees("now", "then", by_brute_force(*moved))
    for table in ("library-moves", "library-switches", "site-moves"):
        assert export("then", table, other="now") == export("now", table, other="then")
    assert {(row["added"], row["dropped"]) for row in rows("now", "library-moves", other="now")} == {(0, 0)}


@pytest.mark.slow
def test_beside_wat_only_what_wat_shows_counts(name, tmp_path):
    older, newer = captures(1, 2015), captures(1, 2024)
    read_year(name, older, 2015, tmp_path)
    ingest(f"{name}wat", write_files(tmp_path, {"a.warc.wat.gz": as_wat([one.page for one in newer])}))
    with changed_manifest(f"{name}wat", provenance=stored_manifest(f"{name}wat")["provenance"] | {"date": "2024"}):
        assert_agrees(name, f"{name}wat", by_brute_force(older, newer, known_loads.as_wat_shows))
        said = " ".join(select(name, "library-moves", other=f"{name}wat").caveats())
    assert f"{name}wat could not see them: deferred scripts, inline code, modules and frameworks' markers." in said


def test_what_an_older_page_table_lacks_counts_on_neither_side(moved):
    def as_version_3_shows(page):
        return replace(page, preloaded=(), imported=(), markup=(), generators=page.generators[-1:])

    facts = [one for one in stored_manifest("then")["page_facts"] if one not in ("markers", "preloaded", "imported")]
    with changed_manifest("then", page_facts=facts):
        assert_agrees("now", "then", by_brute_force(*moved, as_version_3_shows))


@pytest.mark.slow
def test_an_entry_below_a_domain_is_a_site_if_either_list_has_it(moved, name):
    hosts = {one.page.host for side in moved for one in side}
    cut(name, build_of("then").dataset, domains=sorted(hosts | {one.page.domain for one in moved[0]}))
    assert_agrees("now", name, by_brute_force(*moved, site_of=lambda page: page.host))


def test_each_count_leads_to_its_sites_and_each_site_to_a_page_that_shows_it(moved, visitor):
    moves, switches, (sites, urls) = by_brute_force(*moved)
    for row in rows("now", "site-moves", other="then"):
        pages = [one.page for one in moved[row["move"] != "dropped"] if ascii_url(one.page.url) == row["page"]]
        assert any(row["library"] in known_loads.libraries(page) and page.domain == row["site"] for page in pages)
        assert (row["captured_before"][:4], row["captured_after"][:4]) == ("2015", "2024")
    page = visitor.get("/d/now/compare/moves/?other=then")
    assert f"now (2024-06-01), {sites} sites could be compared, by the {urls} pages that both hold." in text_of(page)
    assert "Left out, since one dataset has only a bot challenge there" in text_of(page, "#results > .small")
    for title, column in (("Kept, added and dropped", 3), ("Switches", 2)):
        cells = LexborHTMLParser(page.text).css_first(f'[data-part="table {title}"] tbody tr').css("td, th")
        names = tuple(cell.text().strip() for cell in cells[: 4 - column])
        expected = {site for site, *pair in switches if tuple(pair) == names} or {
            site for (site, library), move in moves.items() if (library, move) == (*names, "dropped")
        }
        behind = visitor.get(cells[column].css_first("a").attributes["href"])
        assert [line[0] for line in table_lines(behind, "Each site's moves")] == sorted(expected)
        assert f"Of {sites} sites compared, {cells[column].text().strip()} dropped {names[0]}" in text_of(behind)
    assert "/d/now/compare/moves/?other=then" in visitor.get("/d/then/compare/?with=now").text


def test_filters_and_charts_keep_the_tables_figures(moved):
    whole = rows("now", "library-moves", other="then")
    assert rows("now", "library-moves", other="then", library="JQUERY") == [
        x for x in whole if x["library"] == "jQuery"
    ]
    frameworks = [row for row in whole if CATEGORIES[row["library"]] == "Framework"]
    assert rows("now", "library-moves", other="then", category="framework") == frameworks != []
    switches = rows("now", "library-switches", other="then")
    assert rows("now", "library-switches", other="then", library="vue") == [x for x in switches if "Vue" in x.values()]
    assert {row["move"] for row in rows("now", "site-moves", other="then", only="move:added")} == {"added"}
    with pytest.raises(ParameterError, match="Did you mean jQuery"):
        rows("now", "library-moves", other="then", library="jqeury")
    chart = CHARTS["library-movers"]
    bars = chart.draw(chart.select(build_of("now"), {"other": "then"})).data["bars"]
    assert {(bar["label"], bar["series"]): bar["value"] for bar in bars} == {
        (row["library"], move): row[move] for row in whole[:10] for move in ("kept", "added", "dropped")
    }


def test_the_sites_of_one_library_and_move_are_those_rows_of_the_whole(moved):
    whole = rows("now", "site-moves", other="then")
    assert all(row["evidence"].startswith("needed by ") == row["implied"] for row in whole)
    switched, implied = (next(row for row in whole if row[column]) for column in ("switched_with", "implied"))
    for library, move in product((switched["library"], implied["library"]), ("", "added", "dropped")):
        expected = [row for row in whole if row["library"] == library and move in ("", row["move"])]
        assert rows("now", "site-moves", other="then", library=library, move=move) == expected


def test_an_older_build_knows_a_challenge_by_the_same_scripts():
    files = product_files, adapter_files
    today, older = (next(one.sql for one in its() if one.path.stem == "challenges") for its in files)
    assert "orchestrate" in older
    older, today = (re.sub(r"(?m)^--.*\n", "", sql).strip() for sql in (older, today))
    assert older.replace("stored.loads", "scripts.loads") in today


def test_a_private_dataset_is_compared_only_for_staff(moved, visitor, staff):
    paths = [
        "compare/moves/",
        "compare/moves/sites/",
        "library-moves.csv",
        "site-moves.json",
        "library-movers/embed",
    ]
    build_of("then").dataset.update(public=False)
    try:
        for path in paths:
            assert visitor.get(f"/d/now/{path}?other=then").status_code == 404
            assert "private" in staff.get(f"/d/now/{path}?other=then&v=1&other_v=1")["Cache-Control"]
    finally:
        build_of("then").dataset.update(public=True)


def of_bodies(name, year, bodies, folder):
    records = (response(body, f"https://{site}/", date=f"{year}-01-01T00:00:00Z") for site, body in bodies.items())
    ingest(name, write_files(folder, {f"{name}.warc.gz": gzipped(records)}))


def tags(*sources):
    return "".join(f'<script src="{src}"></script>' for src in sources)


@pytest.mark.slow
def test_a_challenge_is_no_evidence_but_a_guarded_or_a_bare_page_is(name, tmp_path, visitor, moved):
    later = {
        "guarded.org": tags("/_Incapsula_Resource?SWJIYLWA=0a1b", "/app.js"),
        "bare.org": "<title>Just a moment of your time</title><p>No scripts now.",
        "anubis.org": tags("/.within.website/x/cmd/anubis/static/js/main.mjs"),
        "cloudflare.org": "<title>Just a moment...</title><p>Enable JavaScript and cookies to continue",
        "sucuri.org": "<script>var sucuri_cloudproxy_js='';</script>",
        "siteground.org": '<meta http-equiv="refresh" content="0;/.well-known/sgcaptcha/?r=%2F">',
        "aws.org": tags("https://0a1b.token.awswaf.com/0a1b/challenge.js"),
    }
    of_bodies(f"{name}a", 2020, dict.fromkeys(later, tags("/jquery.js")), tmp_path)
    of_bodies(f"{name}b", 2024, later, tmp_path)
    dropped = rows(f"{name}a", "site-moves", other=f"{name}b", move="dropped")
    assert [row["site"] for row in dropped] == ["bare.org", "guarded.org"]
    said = select(f"{name}a", "library-moves", other=f"{name}b").caveats()
    assert f"Left out, since one dataset has only a bot challenge there: {len(later) - 2} pages." in said
    assert "No site could be compared" in text_of(visitor.get(f"/d/{name}a/compare/moves/?other=now"))


@pytest.mark.slow
def test_addresses_that_only_look_alike_are_other_pages(name, tmp_path):
    others = {"/a%23b": "/a%23c", "/a%3Fb": "/a?b", ":8080/p": "/p", "/q?id=1": "/q?id=2", "/%FF": "/%FE"}
    alike = {"/A;jsessionid=1#top": "/a/", ":8080/r?": ":8080/r", "/%ff1": "/%FF1"}
    for side, paths in enumerate(zip(*(others | alike).items(), strict=True)):
        records = (response(tags("/jquery.js"), f"https://www{side}.s{n}.org{path}") for n, path in enumerate(paths))
        ingest(f"{name}{side}", write_files(tmp_path, {f"{side}.warc.gz": gzipped(records)}))
    assert [row["site"] for row in rows(f"{name}0", "site-moves", other=f"{name}1")] == ["s5.org", "s6.org", "s7.org"]


@pytest.mark.slow
def test_other_rules_move_nothing(name, tmp_path, configure):
    same = {"a.org": tags("/jquery.js", "/acme.js"), "b.org": tags("/js/bootstrap.min.js")}
    of_bodies(f"{name}a", 2020, same | {"c.org": tags("/bootstrap.js", "/own-v1/vue.js", "/swiper.js")}, tmp_path)
    (rules := tmp_path / "rules.toml").write_text(
        '[Acme]\ncategory = "Utility"\nfiles = ["acme"]\n'
        '[Stolen]\ncategory = "Utility"\npaths = ["js/bootstrap.min.js"]\n'
        '[Vue]\ncategory = "Framework"\nfiles = ["view"]\n'
    )
    configure(ATLAS_LIBRARY_RULES=rules)
    of_bodies(f"{name}b", 2024, same | {"c.org": tags("/bootstrap.js", "/own-v2/vue.js")}, tmp_path)
    assert keyed(f"{name}a", "site-moves", "site library", "move", other=f"{name}b") == {
        ("a.org", "jQuery"): "kept",
        ("c.org", "Bootstrap"): "kept",
        ("c.org", "Swiper"): "dropped",
    }
    assert "That leaves out Acme, Stolen and Vue." in " ".join(
        select(f"{name}a", "site-moves", other=f"{name}b").caveats()
    )
