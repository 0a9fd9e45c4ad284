"""report.html, which must be right for every kind of dataset, and whole wherever it is taken."""

import re
import shlex
from dataclasses import replace

import pytest
from django.core.management import call_command
from django.http import HttpResponse
from selectolax.lexbor import LexborHTMLParser

from explorer.exports import report
from explorer.exports.methods import describe_methods
from explorer.exports.pack import write_pack
from ingest.models import Dataset
from studies.languages.charts import CHORD
from studies.models import ScalingRun
from studies.pages.chapters import Chapter, Exhibit
from studies.pages.declaration import Pages
from studies.scripts.tables.counts import LIBRARIES
from studies.versions.changes import reindex
from tests.support.advisories import import_small_advisories
from tests.support.archives import response
from tests.support.cdx import ingest_sites
from tests.support.in_process import build_of, cut, ingest, parse_csv, run_study, work_on, write_files
from tests.support.pages import chart_data, table_lines, text_of

READ, LANGUAGES, SUFFIXES = "What was read", "Which languages link to which", "Which top-level domains link to which"
DOMAINS, GROWTH = "Whom these sites link to", "How the link graph grows"
SCRIPTS, PARTIES, TYPES = "What the web runs", "Whom pages depend on", "What kinds of site there are"
CENSUS, SHARING = "How large each language is, and which share their sites", "Sites that publish in two languages"
GROUPS = "Which groups of sites load what"


def texts(answer, selector):
    return [" ".join(one.text().split()) for one in LexborHTMLParser(answer.text).css(selector)]


def outward_links(answer):
    found = LexborHTMLParser(answer.text).css("[href], [src], [action], [data-vega]")
    addresses = [next(filter(None, map(one.attributes.get, ("href", "src", "action", "data-vega")))) for one in found]
    return [address for address in addresses if not address.startswith(("#", "data:"))]


def chapters(answer):
    """Their titles, once it is sure that the report is whole and leads nowhere else."""
    assert answer.status_code == 200
    page = LexborHTMLParser(answer.text)
    names = [one.attributes["id"] for one in page.css("[id]")]
    assert len(names) == len(set(names))
    assert {one.attributes["href"][1:] for one in page.css('[href^="#"]')} <= set(names)
    for kind in ("Figure", "Table"):
        numbers = [label for label in texts(answer, ".label") if label.startswith(kind)]
        assert numbers == [f"{kind} {number + 1}" for number in range(len(numbers))]
    assert (page.css(".empty"), outward_links(answer), "localhost" in answer.text) == ([], [], False)
    assert all(text_of(answer, part) for part in ("#caveats :is(p, li)", "#methods p", "#citation pre", "#terms"))
    titles = texts(answer, "#findings dt")
    assert texts(answer, ".chapter h2") == [f"{number} {title}" for number, title in enumerate(titles, 1)]
    return titles


@pytest.mark.slow
def test_it_has_the_findings_figures_and_rows_of_the_pages(visitor, demo, capsysbinary):
    answer = visitor.get(f"/d/{demo}/report.html")
    expected = [READ, LANGUAGES, SUFFIXES, SHARING, DOMAINS, GROWTH, SCRIPTS, PARTIES, GROUPS]  # no host has a type
    assert chapters(answer) == expected
    assert "its sites and links were made up" in text_of(answer, "header .notice")
    assert " ".join(texts(answer, "#methods p")) == describe_methods(build_of(demo))

    page = visitor.get(f"/d/{demo}/languages/", follow=True)
    assert text_of(page, "#finding") == texts(answer, "#findings dd")[1] == texts(answer, ".finding")[1]
    ribbons = [{k: v for k, v in row.items() if k != "link"} for row in chart_data(page, "chord")["ribbons"]]
    assert chart_data(answer, "chord")["ribbons"] == ribbons
    lines = [
        [" ".join(cell.text().split()) for cell in line.css("td")[:5]]
        for line in LexborHTMLParser(answer.text).css("#table-1 tbody tr")
    ]
    assert lines == [line[:5] for line in table_lines(page, "Language pairs")[:10]]

    commands = texts(answer, "figure[id^=table] .notes code")
    assert len(commands) > 10
    for number, command in enumerate(commands, 1):
        call_command(*shlex.split(command)[1:])
        total, shown = len(parse_csv(capsysbinary.readouterr().out)), len(texts(answer, f"#table-{number} tbody tr"))
        said = re.search(r"The first (\d+) of ([\d,]+) rows, so ([\d,]+) row", text_of(answer, f"#table-{number}"))
        assert (said and said.groups()) == ((f"{shown}", f"{total:,}", f"{total - shown:,}") if total > shown else None)

    verdicts = [text for text in texts(answer, "td") if text.startswith("Among the sites with the most")]
    assert len(verdicts) == 1  # where the largest sample is all the files, every repeat says the same
    assert "by label propagation" in texts(answer, "#how-the-link-graph-grows .lead-in")[-1]

    caveats = texts(answer, "#caveats li")
    of_chord = [caveats[int(number) - 1] for number in texts(answer, "#figure-1 .see a")]
    assert of_chord == CHORD.select(build_of(demo), dict(page.wsgi_request.GET.items())).caveats() != []
    assert len(caveats) == len(set(caveats))


@pytest.mark.slow
def test_real_pages_have_types(visitor, web_sample):
    answer = visitor.get(f"/d/{web_sample}/report.html")
    assert chapters(answer)[-4:] == [SCRIPTS, PARTIES, TYPES, GROUPS]
    assert texts(answer, "#findings dd")[-2] == text_of(visitor.get(f"/d/{web_sample}/types/"), ".finding")
    assert texts(answer, "header .notice") == []


def test_imported_pairs_have_only_languages(visitor, imported):
    answer = visitor.get(f"/d/{imported}/report.html")
    assert chapters(answer) == [LANGUAGES]
    assert "The counts were imported" in text_of(answer, ".chapter")
    assert texts(answer, ".notice") == []


@pytest.mark.slow
def test_the_papers_counts_are_credited_at_the_top(visitor, babel):
    answer = visitor.get(f"/d/{babel}/report.html")
    assert chapters(answer) == [LANGUAGES]
    assert "by Hannes Mühleisen" in text_of(answer, "header")
    assert "decoded with the wrong charset" in text_of(answer, "#caveats")


@pytest.mark.slow
def test_a_web_graph_has_only_its_links_and_its_census(visitor, web_graph):
    assert chapters(visitor.get(f"/d/{web_graph}/report.html")) == [LANGUAGES, SUFFIXES, CENSUS]


@pytest.mark.slow
def test_an_empty_dataset_says_why_and_carries_no_vega(visitor, empty):
    answer = visitor.get(f"/d/{empty}/report.html")
    assert chapters(answer) == [READ]
    assert "has no page. Every record was skipped" in text_of(answer, "#findings")
    assert len(re.sub(r"data:font/woff2;base64,[\w+/=]+", "", answer.text)) < 50_000


@pytest.mark.slow
def test_a_slice_says_what_it_keeps_and_never_names_its_parent(visitor, name, crawl_files):
    cut(name, ingest(f"{name}-secret", crawl_files, public=False), suffix="de")
    answer = visitor.get(f"/d/{name}/report.html")
    assert {READ, DOMAINS, SCRIPTS} <= set(chapters(answer))
    assert "a slice: only the" in text_of(answer, "header")
    assert f"{name}-secret" not in answer.text


@pytest.mark.slow
@pytest.mark.usefixtures("own_directory", "places")
def test_chosen_sites_are_accounted_for_and_have_no_languages_without_a_directory(visitor, name):
    ingest_sites(name, domains=["example.org", "long.org", "absent.org"])
    answer = visitor.get(f"/d/{name}/report.html")
    assert {LANGUAGES, GROWTH}.isdisjoint(chapters(answer))
    assert "3 sites: 2 read, 1 not in this crawl." in text_of(answer, ".chapter")


@pytest.mark.slow
@pytest.mark.usefixtures("own_advisories")
def test_it_is_a_finding_that_no_risk_was_found(visitor, name, tmp_path):
    import_small_advisories(tmp_path / "advisories")
    ingest(name, write_files(tmp_path, {"a.warc": response("<p>No script.</p>")}))
    answer = visitor.get(f"/d/{name}/report.html")
    assert "Known risks" in chapters(answer)
    assert "0 domains were seen to load from a host on the list" in text_of(answer, "#known-risks")


@pytest.mark.slow
def test_it_follows_the_words_and_the_leading_finished_study_of_its_version(visitor, name, crawl_files):
    dataset, seen = ingest(name, crawl_files), []

    def fetch(query="?v=1"):
        answer = visitor.get(f"/d/{name}/report.html{query}", headers={"If-None-Match": ", ".join(seen)})
        seen.append(answer["ETag"])
        assert answer["Cache-Control"] == "public, no-cache"
        return answer

    assert GROWTH not in chapters(fetch())
    assert fetch().status_code == 304
    first = run_study(name, sizes="1,2", repeats=1)
    assert f"study {first.pk} measured the graph of domains in nested random samples of 1 and 2" in text_of(fetch())
    second = run_study(name, sizes="1,2", repeats=1, seed=5)
    assert f"study {second.pk} measured" in text_of(fetch())
    ScalingRun.objects.filter(pk=second.pk).update(state="failed")
    assert fetch().status_code == 304
    assert f"study {first.pk} measured" in text_of(visitor.get(f"/d/{name}/report.html?v=1"))

    Dataset.objects.filter(name=name).update(own_words={"description": "New words."})
    assert text_of(fetch(), ".abstract") == "New words."
    reindex(dataset)
    work_on(dataset)
    assert build_of(name).version == 2
    assert GROWTH not in chapters(fetch(""))


@pytest.mark.slow
def test_what_people_and_pages_wrote_stays_text(visitor, name, tmp_path):
    hostile = "</title></script><script>alert(1)</script><img src=x onerror=alert(1)>\"'"
    html = '<script src="https://cdn.net/%3Cimg%20src=x%3E.js"></script><a href="http://other.org/">x</a>'
    ingest(name, write_files(tmp_path, {"<img src=x>.warc": response(html)}))
    words = dict.fromkeys(["title", "author", "description", "licence"], hostile)
    Dataset.objects.filter(name=name).update(own_words=words | {"doi": '10.1234/"><img/src=x>'})
    answer = visitor.get(f"/d/{name}/report.html")
    page = LexborHTMLParser(answer.text)
    assert "cdn.net" in text_of(answer, "#what-the-web-runs")
    assert [text_of(answer, part) for part in ("h1", ".byline", ".abstract")] == [hostile] * 3
    assert all(hostile in text_of(answer, part) for part in ("title", "#methods", "#terms", "#citation"))
    assert (page.css("img"), "<script>alert" in answer.text) == ([], False)
    assert outward_links(answer) == ["https://doi.org/10.1234/%22%3E%3Cimg/src%3Dx%3E"]


def test_it_says_that_it_came_from_a_pack(visitor, imported, name, tmp_path):
    with (tmp_path / "a.atlas").open("wb") as file:
        write_pack(build_of(imported), file)
    call_command("open", str(tmp_path / "a.atlas"), "--as", name, "--public")
    opened, original = (visitor.get(f"/d/{one}/report.html") for one in (name, imported))
    assert "came from a pack" in text_of(opened, "header .notice")
    assert text_of(opened, "#findings") == text_of(original, "#findings")


def test_it_runs_with_no_origin_and_links_to_the_site_only_where_readers_can_follow(
    visitor, staff, imported, name, configure
):
    url = f"/d/{imported}/report.html"
    answer, chart = visitor.get(url), visitor.get(f"/d/{imported}/chord.html")
    again = visitor.get(url, headers={"If-None-Match": answer["ETag"]})
    policy = f"{chart['Content-Security-Policy']}; frame-ancestors 'none'"
    assert {one["Content-Security-Policy"] for one in (answer, again)} == {policy}
    assert (again.status_code, answer["Content-Disposition"]) == (304, f'inline; filename="{imported}-report.html"')
    assert visitor.get(f"{url}?title=Mine").status_code == 400

    configure(ATLAS_PUBLIC_URL="http://atlas.example")
    links = outward_links(visitor.get(url, headers={"If-None-Match": answer["ETag"]}))
    assert links[-1] == f"http://atlas.example/d/{imported}/?v=1"
    assert [visitor.get(link.removeprefix("http://atlas.example")).status_code for link in links] == [200] * 3
    assert b"atlas.example" not in report.report_bytes(replace(build_of(imported), is_public=False))


def test_a_preview_says_that_it_is_provisional_and_has_no_address(imported, configure):
    configure(ATLAS_PUBLIC_URL="http://atlas.example")
    preview = HttpResponse(report.report_bytes(replace(build_of(imported), version=None, pinned=False)))
    assert chapters(preview) == [LANGUAGES]
    assert "provisional" in text_of(preview, "header .notice")


def test_a_dataset_with_no_version_has_no_report(visitor, name):
    Dataset.objects.create(name=name, public=True)
    answer = visitor.get(f"/d/{name}/report.html")
    assert (answer.status_code, "has no index yet" in answer.text) == (404, True)


def test_a_study_joins_by_one_declaration_and_what_has_no_answer_is_left_out(visitor, imported, monkeypatch):

    no_rows = Exhibit(CHORD, ["source"], {"min_count": "1000"}, "Never said.")
    declared = [
        Chapter("Lost", "Never said.", exhibits=[Exhibit(LIBRARIES.chart), no_rows]),
        Chapter("Kept", "Found.", exhibits=[no_rows, Exhibit(CHORD.table, ["source", "pairs"], rows=4)]),
    ]
    monkeypatch.setattr(report, "all_pages", lambda: [Pages([], chapters=[lambda _, one=one: one for one in declared])])
    answer = visitor.get(f"/d/{imported}/report.html")
    assert (chapters(answer), "Never said" in answer.text) == (["Kept"], False)
    assert texts(answer, "tbody tr")[0] == "German 60"
    assert "The first 4 of 5 rows, so 1 row is left out." in text_of(answer, "#table-1")
