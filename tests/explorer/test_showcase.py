"""Which dataset the home page shows off."""

from explorer.web.home import ON_HOME_PAGE
from ingest.models import Dataset
from tests.support.in_process import build_of
from tests.support.many_datasets import copies_of
from tests.support.pages import chart_data, link_named, text_of


def test_real_data_with_enough_comes_before_the_demo_and_the_demo_before_its_earlier_years(
    demo, empty, name, visitor, monkeypatch
):
    def shown():
        return text_of(visitor.get("/"), ".hero .button").removeprefix("Explore ")

    ours = Dataset.objects.filter(name__regex=f"^({demo}$|{name})")
    monkeypatch.setattr("explorer.web.home.visible_datasets", lambda _: ours.all())
    copies_of(demo, [f"{name}-year-{number}" for number in range(ON_HOME_PAGE + 1)])
    copies_of(empty, [f"{name}-empty"])
    assert shown() == demo
    copies_of(demo, [f"{name}-older", f"{name}-newer"], synthetic=False)
    copies_of(empty, [f"{name}-newest"])
    assert shown() == f"{name}-newer"


def test_explore_opens_the_chart_that_the_home_page_showed(visitor, babel, monkeypatch):
    monkeypatch.setattr("studies.languages.pages._worth_showing", lambda _: build_of(babel))
    home = visitor.get("/")
    opened = visitor.get(link_named(home, "Explore babel"), follow=True)
    assert chart_data(opened, "chord") == chart_data(home, "chord")
