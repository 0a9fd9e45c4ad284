"""The fields of a page: how many are in view, what they show and suggest, and what a refusal says."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from studies.tables.fields import Names
from tests.support.in_process import rows, select
from tests.support.pages import text_of


def fields(answer, selector):
    return {
        field.attributes["name"]: field.attributes.get("value")
        for field in LexborHTMLParser(answer.text).css(f"{selector} .field [name]")
    }


def suggested(visitor, dataset, names, typed=""):
    return visitor.get(f"/d/{dataset}/suggestions", {"of": names, "q": typed}).json()["names"]


@pytest.mark.parametrize(
    ("path", "in_view"),
    [
        ("languages/?same=0", ["min_share", "focus", "exclude"]),
        ("languages/de/", ["min_share", "focus", "exclude"]),
        ("suffixes/?same=0", ["min_share", "focus", "exclude"]),
        ("chord/", ["min_share", "focus", "exclude"]),
        ("scripts/", ["q", "language", "by"]),
        ("scripts/libraries/", ["having", "lacking"]),
        ("scripts/sites/", ["library", "host", "domain"]),
        ("growth/", ["measure", "to"]),
    ],
)
def test_a_page_has_at_most_three_fields_in_view_and_the_rest_under_more(visitor, demo, path, in_view):
    page = visitor.get(f"/d/{demo}/{path}")
    assert list(fields(page, "form.filters >")) == in_view
    assert fields(page, "details.more:not([open])")


def test_more_says_which_of_its_fields_are_in_use(visitor, demo):
    url = f"/d/{demo}/languages/?exclude=en&same=1&ribbons=40&min_count=0"
    assert text_of(visitor.get(url), ".more summary") == "More"
    labels = {name: field.label for name, field in select(demo, "language-pairs").parameters.form_fields().items()}
    assert text_of(visitor.get(f"/d/{demo}/languages/?same=0&min_domains=5&source=de"), ".more summary") == (
        f"More ({labels['min_domains']}: 5; {labels['same']}: Hidden; {labels['source']}: German)"
    )


def test_a_field_shows_a_language_by_a_name_that_it_takes_back(visitor, demo, babel):
    shown = fields(visitor.get(f"/d/{demo}/languages/?exclude=en,zh-TW&focus=de"), "form")
    assert (shown["exclude"], shown["focus"]) == ("English, Chinese (Taiwan)", "German")
    codes = tuple(row["language"] for row in rows(babel, "languages"))
    for some in (codes[start : start + 20] for start in range(0, len(codes), 20)):
        typed = fields(visitor.get(f"/d/{babel}/tables/language-pairs/", {"exclude": ",".join(some)}), "form")
        assert select(babel, "language-pairs", exclude=typed["exclude"]).parameters.exclude == some


def test_a_refusal_names_the_field_on_a_page_and_the_parameter_in_a_file(visitor, demo):
    label = select(demo, "language-pairs").parameters.form_fields()["exclude"].label
    for path in ("languages/", "chord/embed"):
        problem = text_of(visitor.get(f"/d/{demo}/{path}?exclude=elvish"), "#problem")
        assert problem.startswith(f"{label}: “elvish” is not a language.")
        assert "exclude" not in problem
    assert "The parameter exclude is not valid." in visitor.get(f"/d/{demo}/language-pairs.csv?exclude=elvish").text


@pytest.mark.parametrize(
    ("names", "typed", "expected", "table", "parameter"),
    [
        (Names.LANGUAGES, "GERM", "German", "language-pairs", "focus"),
        (Names.SUFFIXES, "de", ".de", "suffix-pairs", "focus"),
        (Names.DOMAINS, "faceb", "facebook.com", "domains", "domain"),
        (Names.LIBRARIES, "jq", "jQuery", "site-scripts", "library"),
        (Names.FILES, "jquery.m", "jquery.min.js", "file-search", "having"),
        (Names.SCRIPT_HOSTS, "polyf", "cdn.polyfill.io", "site-scripts", "host"),
        (Names.THIRD_PARTIES, "fonts.g", "fonts.gstatic.com", "site-third-parties", "host"),
        (Names.OWNERS, "goo", "Google", "site-third-parties", "owner"),
    ],
)
def test_a_field_suggests_names_that_find_something(visitor, demo, names, typed, expected, table, parameter):
    assert expected in suggested(visitor, demo, names, typed)
    offered = suggested(visitor, demo, names)
    assert 3 < len(offered) <= 12
    assert all(select(demo, table, **{parameter: name}).rows(1) for name in offered)


def test_data_without_such_names_suggests_none(visitor, imported, empty):
    assert suggested(visitor, imported, Names.LIBRARIES) == suggested(visitor, empty, Names.SUFFIXES) == []
