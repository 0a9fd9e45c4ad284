"""A parameter is applied, refused or said to be ignored. None is dropped in silence."""

import pytest

from ingest.formats.language.names import code_of, covers
from studies.languages.filters import LinkFilters
from studies.registry import CHARTS, TABLES
from studies.tables.filters import Search
from studies.tables.reading import fetch
from tests.support.in_process import build_of, export, rows, select
from tests.support.pages import table_lines, text_of

FIELDS = [field for one in [*TABLES.values(), *CHARTS.values()] for field in one.parameters.form_fields().items()]
# How a refusal on a page starts: with the label of the field, if there is one.
NAMINGS = {name: tuple(f"{field.label}: " for its_name, field in FIELDS if its_name == name) for name, _ in FIELDS}
NAMINGS |= {name: f"The parameter {name} " for name in ("sort", "page")}
OURS = sorted(NAMINGS)
PAGES = [
    "", "compare/", "compare/?other=demo", "languages/", "languages/de/", "languages/de/en/", "graph/",
    "graph/{study}/", "graph/{study}/networks/", "domains/facebook.com/", "domains/?q=facebook.com", "scripts/",
    "scripts/libraries/", "scripts/files/?having=app.js", "scripts/library/?library=React",
    "scripts/trust/", "scripts/trust/?host=polyfill.io", "types/", "tables/links/", "growth/", "chord/embed",
]  # fmt: skip


@pytest.mark.slow
@pytest.mark.parametrize("path", PAGES)
def test_a_page_refuses_a_bad_value_or_says_that_it_ignored_it(visitor, demo, path):
    url = f"/d/{demo}/{path.format(study=select(demo, 'scaling').basis.found.number)}{'&' if '?' in path else '?'}"
    bad = [name for name in OURS if f"?{name}=" not in path]
    # Each refusal names one parameter, and that one is taken out, until only ignored ones are left.
    while (answer := visitor.get(url + "&".join(f"{name}=x%01" for name in bad), follow=True)).status_code != 200:
        assert answer.status_code == 400
        problem = text_of(answer, "#problem")
        blamed = [name for name in bad if problem.startswith(NAMINGS[name])]
        if blamed[1:]:  # they share a label
            blamed = [name for name in blamed if visitor.get(f"{url}{name}=x%01", follow=True).status_code == 400]
        bad.remove(blamed[0])
    assert text_of(answer, "#ignored").count("=x") == len(bad) > 0


def test_tracking_parameters_go_in_silence_and_others_do_not(visitor, demo):
    for path in ("/", *(f"/d/{demo}/{page}" for page in ("languages/", "chord/", "chord/embed"))):
        answer = visitor.get(f"{path}?utm_source=mail&fbclid=1&gclid=2", follow=True)
        assert (text_of(answer, "#ignored"), "utm_source" in answer.text) == ("", False)
        answer = visitor.get(f"{path}?utm_source=mail&<b>=1&<b>=2", follow=True)
        assert text_of(answer, "#ignored") == "Ignored, because this page does not take it: <b>=2 ."
    assert "source=de" in text_of(visitor.get(f"/d/{demo}/scripts/libraries/?source=de"), "#ignored")
    assert visitor.get(f"/d/{demo}/language-pairs.csv?utm_source=mail").status_code == 400


def test_a_language_may_be_named(visitor, demo):
    lines = table_lines(visitor.get(f"/d/{demo}/tables/language-pairs/?source=German"), "Language pairs")
    assert [line[0] for line in lines] == ["German"] * len(rows(demo, "language-pairs", source="de"))
    assert export(demo, "pair-hosts", source="GERMAN", target="english") == export(
        demo, "pair-hosts", source="de", target="en"
    )
    assert text_of(visitor.get(f"/d/{demo}/languages/german/English/"), "h1") == "German → English"


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("zh_tw", "zh-TW"), ("gErMaN", "de"), ("Farsi", "fa"), ("Tagalog", "tl"), ("scottish  gaelic", "gd"),
        ("Norwegian Bokmål", "nb"), ("Chinese (Taiwan)", "zh-TW"), ("chinese (cn)", "zh-CN"),
        ("Brazilian Portuguese", "pt-BR"), ("Serbian (Latin, Serbia)", "sr-Latn-RS"), ("Unknown language", "und"),
        ("German French", None), ("Germany", None), ("German (Atlantis)", None), ("twitter", None), ("", None),
        ("de\x00", None), ("\udc80", None),
    ],
)  # fmt: skip
def test_names_are_matched_whole(text, code):
    assert code_of(text) == code


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("en fr", ["en", "fr"]),
        ("Scottish Gaelic, english French,,en", ["gd", "en", "fr"]),
        ("Serbian (Latin, Serbia),Chinese (China)", ["sr-Latn-RS", "zh-CN"]),
    ],
)
def test_a_list_of_languages_keeps_names_together(demo, text, codes):
    assert LinkFilters.form_fields()["exclude"].clean(text) == tuple(codes)


def test_a_code_covers_its_regions_and_a_script_those_that_write_in_it():
    codes = ["zh", "zh-CN", "zh-TW", "zh-Hant-TW", "zha"]
    assert {asked: [code for code in codes if covers(asked, code)] for asked in ("zh", "zh-TW", "zh-Hans")} == {
        "zh": codes[:4],
        "zh-TW": ["zh-TW", "zh-Hant-TW"],
        "zh-Hans": ["zh-CN"],
    }


def test_a_search_takes_a_column_of_numbers(imported):
    found = Search(q="0").matching("pairs").applied_to("language_pairs")
    assert sorted(row["pairs"] for row in fetch(build_of(imported), found)) == [10, 30, 60]
