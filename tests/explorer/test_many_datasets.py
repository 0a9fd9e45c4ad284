"""A page costs about the same with a thousand datasets as with a few, and every dataset can still be reached."""

import pytest
from django.db import connection
from django.db.models.signals import post_init
from django.test.utils import CaptureQueriesContext
from selectolax.lexbor import LexborHTMLParser

from explorer.fleet.sweep import sweep
from explorer.web.babel_import import find_imported
from explorer.web.home import ON_HOME_PAGE
from ingest.models import Dataset
from studies.series.pages.dataset_choices import OTHERS_OFFERED
from studies.tables import reading
from tests.support.crawling import links_in
from tests.support.many_datasets import copies_of
from tests.support.pages import link_named, text_of


@pytest.fixture
def add(name, demo, imported):
    """Adds real datasets of pages, as many of pairs that are too small for the home page's chart, and emptied ones."""

    def add_some(count, emptied=0):
        first = Dataset.objects.filter(name__startswith=name).count()
        names = [f"{name}-{number:04}" for number in range(first, first + count)]
        Dataset.objects.bulk_create(Dataset(name=f"{one}-emptied", revision=1) for one in names[:emptied])
        copies_of(demo, names[: count // 2], synthetic=False)
        copies_of(imported, names[count // 2 :])
        return names

    yield add_some
    Dataset.objects.filter(name__startswith=name).delete()


def work_of(action, monkeypatch):
    """Queries of each database, rows that became objects, and elements on the page."""
    action()
    rows, queries, cursor = [], [], reading._cursor

    def note(**_):
        rows.append(1)

    with monkeypatch.context() as patch, CaptureQueriesContext(connection) as asked:
        patch.setattr(reading, "_cursor", lambda *arguments: queries.append(1) or cursor(*arguments))
        post_init.connect(note)
        answer = action()
        post_init.disconnect(note)
    assert answer is None or answer.status_code == 200
    return len(asked), len(queries), len(rows), len(LexborHTMLParser(answer.text).css("*")) if answer else 0


def test_nothing_does_more_work_with_a_thousand_datasets_than_with_a_hundred(add, demo, visitor, staff, monkeypatch):
    actions = {path: lambda path=path: visitor.get(path) for path in ("/", "/datasets/", f"/d/{demo}/compare/")}
    lists = ("", "ingest/dataset/add/", "ingest/dataset/add-slice/", "ingest/shard/", "studies/build/")
    actions |= {f"/admin/{path}": lambda path=path: staff.get(f"/admin/{path}") for path in lists}
    actions["the sweep"] = sweep
    add(100, emptied=2)
    few = {path: work_of(action, monkeypatch) for path, action in actions.items()}
    add(900, emptied=20)
    for path, action in actions.items():
        *work, elements = work_of(action, monkeypatch)
        assert (*work, pytest.approx(elements, abs=10)) == few[path], path  # a longer list has more page numbers


def names_on(page):
    return [link.text() for link in LexborHTMLParser(page.text).css(".cards h3 a")]


def test_every_dataset_is_reached_from_the_home_page_and_no_private_one(add, visitor, staff):
    hidden, *_ = names = add(60)
    Dataset.objects.filter(name=hidden).update(public=False)
    public = list(Dataset.objects.filter(public=True).values_list("name", flat=True))
    home = visitor.get("/")
    assert names_on(home) == names[-ON_HOME_PAGE:]
    url, listed = link_named(home, f"All {len(public)} datasets"), []
    while url:
        listed += names_on(page := visitor.get(url))
        url = f"/datasets/{link_named(page, 'Next')}" if ">Next<" in page.text else None
    assert listed == public
    assert names_on(visitor.get(f"/datasets/?q={hidden}")) == []
    assert names_on(staff.get(f"/datasets/?q={hidden.upper()}")) == [hidden]


def test_a_search_of_the_list_keeps_its_text_from_page_to_page_and_takes_any_text(add, name, visitor):
    names = add(30)
    first = visitor.get(f"/datasets/?q={name}")
    assert f"/datasets/?q={name}&page=2" in links_in("http://localhost/datasets/", first.text)
    assert names_on(first) + names_on(visitor.get(f"/datasets/?q={name}&page=2")) == names
    for text in ("%", "<b>", "a\0%"):
        assert "No dataset has that in its name or title." in text_of(visitor.get("/datasets/", {"q": text}))
    assert visitor.get("/datasets/?page=x").status_code == 400


def test_a_dataset_that_compare_does_not_list_is_added_by_name(add, demo, visitor):
    def boxes(page, selector=""):
        return [box.attributes["value"] for box in LexborHTMLParser(page.text).css(f"li > label input{selector}")]

    oldest, *_ = names = add(40)
    page = visitor.get(f"/d/{demo}/compare/?with={demo}")
    assert boxes(page) == [demo, *names[-OTHERS_OFFERED:]]
    field = LexborHTMLParser(page.text).css_first(".choices input[type=text]").attributes["name"]
    page = visitor.get(f"/d/{demo}/compare/?with={demo}&with={names[-1]}&{field}={oldest}", follow=True)
    assert boxes(page, "[checked]") == [demo, oldest, names[-1]]


def test_the_admin_still_offers_an_old_dataset_that_was_chosen(add, staff):
    oldest = Dataset.objects.get(name=add(60)[0])
    form = staff.get(f"/admin/ingest/dataset/add-slice/?extend={oldest}")
    assert text_of(form, "[name=parent] [selected]") == oldest.name
    assert f"{oldest} has no pages" in text_of(
        staff.get(form.request["PATH_INFO"], {"name": "a", "parent": oldest, "suffix": "de"})
    )
    builds = staff.get(f"/admin/studies/build/?dataset__id__exact={oldest.pk}")
    assert (text_of(builds, ".paginator"), oldest.name in text_of(builds, "#changelist-filter")) == ("1 build", True)


def test_babel_is_found_among_many_imports_but_only_by_those_who_may_see_it(add, babel, name):
    add(40)
    assert find_imported(sees_private=False).name == babel
    copies_of(babel, [f"a-{name}"], public=False)
    try:
        assert [find_imported(sees_private=sees).name for sees in (True, False)] == [f"a-{name}", babel]
    finally:
        Dataset.objects.filter(name=f"a-{name}").delete()
