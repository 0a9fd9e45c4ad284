"""No name from the code, the exports or the URLs reaches a reader."""

import json
import re

import pytest
from selectolax.lexbor import LexborHTMLParser

from studies.pages.caption import split_note
from studies.registry import CHARTS, TABLES
from tests.support.every_page import dataset_addresses
from tests.support.in_process import rows, select

# Apart from those that are English words too.
CODES = "und|mul|en|de|fr|es|pt|nl|pl|ru|uk|ja|zh|ko|cs|sv|tr|zh-CN|zh-TW"
TABLE_NAMES = "|".join(name for name in TABLES if "-" in name)
# A word stands alone, unlike the parts of a host, a path or a file name from the crawl.
INTERNAL = re.compile(rf"(?<![\w./@'=-])(?:[a-z]+(?:_[a-z0-9]+)+|p\d\d|{CODES}|{TABLE_NAMES})(?![\w/@=-]|\.\w)")
DRAWN_TEXT = {"tip", "label", "text", "name", "series", "row", "column"}


def internal_names(texts):
    return {(found[0], text[max(0, found.start() - 30) :][:80]) for text in texts for found in INTERNAL.finditer(text)}


def declared_texts():
    for table in TABLES.values():
        yield from (table.title, table.description)
        for column in table.columns:
            yield from (column.heading, column.description, column.blank, *column.words.values())
    yield from (chart.description for chart in CHARTS.values())
    for declared in (*TABLES.values(), *CHARTS.values()):
        for field in declared.parameters.form_fields().values():
            yield from (field.label, field.help_text, *(label for _, label in getattr(field, "choices", [])))


def shown_texts(page):
    for script in page.css("[data-chart] script"):
        spec = json.loads(script.text())
        yield from (signal["value"] for signal in spec["signals"] if signal["name"].endswith("Title"))
        for row in (row for data in spec["data"] for row in data.get("values", [])):
            yield from (value for key, value in row.items() if key in DRAWN_TEXT and isinstance(value, str))
    page.strip_tags(["script", "style", "code", "textarea"])
    yield page.root.text(separator=" ")
    for attribute in ("title", "aria-label", "placeholder"):
        yield from (element.attributes[attribute] or "" for element in page.css(f"[{attribute}]"))


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("The pair_share, without en. As in script-urls (und).", {"pair_share", "en", "script-urls", "und"}),
        ("German pages under .de load de.example.org/en/show_ads.js and show_ads.js.", set()),
    ],
)
def test_names_are_told_from_values_of_the_crawl(text, found):
    assert {name for name, _ in internal_names([text])} == found


def test_declarations_use_no_internal_name():
    assert internal_names(declared_texts()) == set()


def test_a_column_has_a_short_heading_of_its_own_and_a_description_in_sentences():
    for table in TABLES.values():
        assert len({column.heading for column in table.columns}) == len(table.columns), table.name
        for column in table.columns:
            assert len(column.heading) <= 25, column
            assert re.fullmatch(r"[A-Z].+\.", column.description), column


@pytest.mark.slow
def test_pages_show_no_internal_name_and_open_each_caption_with_a_short_sentence(visitor, demo):
    study, site = select(demo, "scaling").basis.found.number, rows(demo, "pages")[0]["host"]
    parts = {"code": "de", "source": "de", "target": "en", "host": site, "number": study}
    values = {"other": demo, "library": "jQuery", "exclude": "fr", "language": "de", "same": "0"}
    found, leads = set(), []
    for _, table, url in dataset_addresses(demo, None, parts, values):
        if url.partition("?")[0].endswith("/"):
            chosen = url.replace("exclude=fr", "exclude=.fr") if table == "suffix-pairs" else url
            page = LexborHTMLParser(visitor.get(chosen, follow=True).text)
            leads += [split_note(note.text())[0] for note in page.css("figure .note")]
            found |= {(url, *name) for name in internal_names(shown_texts(page))}
    assert found == set()
    assert len(leads) > len(CHARTS)
    assert [lead for lead in leads if len(lead) > 120] == []
