"""Babel 2012's data is known by its counts, printed as its paper printed it, and marked where it is suspect."""

from xml.etree import ElementTree

import pytest
from selectolax.lexbor import LexborHTMLParser

from ingest.formats.language.codes import language_name, standard_code
from ingest.sources.source import Source
from studies.languages import paper
from tests.support.in_process import body_of, build_of, import_pairs, parse_csv, select, work_on, write_files
from tests.support.pages import chart_data, in_view, link_named, table_lines, text_of

SUSPECTS = {("fa", "da"), ("ja", "pt"), ("pt", "ja"), ("vi", "pt")}


@pytest.fixture(scope="module")
def printed(reference_data):
    (_, *targets), *lines = map(str.split, (reference_data / "published" / "matrixrel.tsv").read_text().splitlines())
    return {
        (standard_code(source), target): cell
        for source, *row in lines
        for target, cell in zip(targets, row, strict=True)
        if cell != "-"
    }


def preset(visitor, babel, name):
    return visitor.get(link_named(visitor.get(f"/d/{babel}/languages/", follow=True), name))


def test_the_matrix_preset_prints_the_papers_numbers_everywhere_but_in_exports(visitor, babel, printed):
    page = preset(visitor, babel, "The paper's matrix")
    assert {tuple(c["subject"][1:]): c["text"] for c in chart_data(page, "language-matrix")["cells"]} == printed
    for ribbon in chart_data(page, "chord")["ribbons"]:
        assert f", {printed[ribbon['source'], ribbon['target']]}%" in ribbon["tip"]
    by_name = {tuple(map(language_name, pair)): f"{cell}%" for pair, cell in printed.items()}
    lines = table_lines(page, "Language pairs")
    assert [line[3] for line in lines] == [by_name[line[0], line[1]] for line in lines] != []
    for part in ("chart chord", "chart language-matrix", "table Language pairs"):
        assert "cut to whole percents" in text_of(page, f"[data-part='{part}']")
    assert link_named(page, paper.TITLE) == paper.URL

    picture = ElementTree.fromstring(visitor.get(f"/d/{babel}/language-matrix.svg", paper.MATRIX_FILTERS).content)
    assert sorted(text for text in picture.itertext() if text.isdecimal()) == sorted(printed.values())
    assert all(words in " ".join(picture.itertext()) for words in ("cut to whole percents", paper.TITLE, paper.URL))
    exported = parse_csv(body_of(visitor.get(link_named(page, "CSV"))))
    assert all(float(row["pair_share"]) == 100 * int(row["pairs"]) / int(row["source_pairs"]) for row in exported)


def test_what_a_chord_leaves_out_is_in_view(visitor, babel):
    values = paper.MATRIX_FILTERS | {"size": "share"}
    for path in ("languages/", "chord/", "chord/embed", "chord.html"):
        said = in_view(visitor.get(f"/d/{babel}/{path}", values), "figure")
        assert "Drawn: 40 of 99 pairs, the largest." in said
        assert "Pairs shown: a share of at least 2% of links; without English" in said
    assert "Drawn:" not in text_of(visitor.get(f"/d/{babel}/chord/embed", values | paper.CHORD_OPTIONS))


def test_the_date_and_the_source_are_in_view_and_a_citation_names_the_author(visitor, babel, imported, demo):
    source = f"from Babel 2012 Web Language Connections, by {paper.AUTHOR}."
    for path in ("chord/", "chord/embed", "chord.html"):
        assert f"imported pairs, dated 2012, {source}" in in_view(visitor.get(f"/d/{babel}/{path}"), "figure")
    assert "imported pairs, undated, from pairs.csv." in in_view(visitor.get(f"/d/{imported}/chord/embed"), "figure")
    for path in (f"language-trend.html?with={babel}", f"language-change/embed?other={babel}"):
        said = in_view(visitor.get(f"/d/{demo}/{path}"), "figure")
        assert f"{babel} (2012): {source}" in said
        assert f"{demo} ({build_of(demo).manifest.provenance.date}): from a synthetic crawl, not real data." in said
    for path, is_his in [
        (f"{babel}/chord/", True),
        (f"{demo}/language-trend/?with={babel}", True),
        (f"{demo}/chord/", False),
    ]:
        texts = [area.text() for area in LexborHTMLParser(visitor.get(f"/d/{path}").text).css("textarea")]
        assert [paper.AUTHOR in text for text in texts if text.startswith(("Crawl Atlas", "@misc"))] == [is_his, is_his]


def test_totals_credit_the_paper_and_pinned_json_gains_nothing(visitor, babel):
    for path in ("tables/languages/", "language-balance/embed"):
        assert paper.CAVEAT in text_of(visitor.get(f"/d/{babel}/{path}"))
    assert paper.TITLE not in visitor.get(f"/d/{babel}/language-pairs.json?v=1").text


def test_the_table_preset_prints_the_papers_numbers_and_other_filters_round(visitor, babel):
    lines = table_lines(preset(visitor, babel, "The paper's table"), "Language pairs")
    assert len(lines) == 14
    assert {("Ukrainian", "Russian", "17%"), ("Persian", "Danish", "53%")} < {(a, b, c) for a, b, _, c, *_ in lines}
    assert "cut to whole" not in text_of(visitor.get(f"/d/{babel}/languages/?same=0&min_share=2"))


def test_the_paper_is_known_by_its_counts_and_not_by_a_name(visitor, demo, imported, reference_data, name, tmp_path):
    lines = (reference_data / "published" / "langDomains.tsv").read_text().splitlines(keepends=True)
    swapped = [lines[0].replace("\ten\t", "\tde\t"), lines[1].replace("\tde\t", "\ten\t"), *lines[2:]]
    for suffix, content, expected in (("reversed", lines[::-1], True), ("babel-2012", swapped, False)):
        (file,) = write_files(tmp_path / suffix, {"langDomains.tsv": "".join(content).encode()})
        work_on(import_pairs(name + suffix, Source(str(file)), public=True, patience=1))
        assert paper.is_the_papers(build_of(name + suffix)) == expected
    for other in (demo, imported, f"{name}babel-2012"):
        page = visitor.get(f"/d/{other}/languages/", paper.MATRIX_FILTERS)
        assert not [word for word in ("paper", "charset", "cut to") if word in text_of(page)]


def test_suspect_pairs_say_so_wherever_they_are_shown(visitor, babel):
    page = preset(visitor, babel, "The paper's table")
    partners = visitor.get(f"/d/{babel}/language-partners/", paper.TABLE_FILTERS)
    for marks in (
        chart_data(page, "chord")["ribbons"],
        chart_data(page, "language-matrix")["cells"],
        chart_data(partners, "language-partners")["bars"],
    ):
        assert {tuple(mark["subject"][1:]) for mark in marks if "charset error" in mark["tip"]} == SUSPECTS
        assert {tuple(mark["subject"][1:]) for mark in marks if mark["doubts"]} == SUSPECTS
    names = {tuple(map(language_name, pair)) for pair in SUSPECTS}
    assert {tuple(line[:2]) for line in table_lines(page, "Language pairs") if "charset error" in line[-1]} == names
    assert "charset" not in text_of(page, "#finding")
    assert "a probable charset error" in text_of(page, "[data-part='chart chord'] .warning")
    assert "probable charset error" in text_of(visitor.get(f"/d/{babel}/languages/Farsi/Danish/"), "main > p.notice")
    assert "This is a probable charset error" not in text_of(visitor.get(f"/d/{babel}/languages/da/fa/"))
    compared = select(babel, "compare-language-pairs", other=babel)
    marked = [row for row in compared.rows() if paper.CHARSET_ERROR in compared.presentation.doubts(row)]
    assert {(row["source"], row["target"]) for row in marked} == SUSPECTS


def test_a_headline_never_quotes_a_suspect_pair(visitor, babel):
    finding = text_of(visitor.get(f"/d/{babel}/languages/?source=fa&same=0"), "#finding")
    assert finding.startswith("In 2012, 33.9% of the 303,187 links from Persian sites")
    assert "went to English ones" in finding
    assert finding.endswith("Only 1 pair shown here had more links, on doubtful evidence.")
