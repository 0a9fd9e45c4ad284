"""Which dataset the home page shows off."""

from explorer.web.pages.home import _showcase
from ingest.datasets.ingestion import Ingestion
from ingest.sources.source import Source
from tests.support.in_process import index_of, work_on
from tests.support.pages import chart_data, link_named


def test_real_data_comes_before_the_demo_and_the_demo_before_its_earlier_years(demo, imported, name):
    work_on(Ingestion(name, "cld2", public=True).add_files(Source.of_demo(2015)[:4], synthetic=True))
    earlier, today, real = (index_of(each) for each in (name, demo, imported))
    assert _showcase([earlier, today]) is today
    assert _showcase([earlier, today, real]) is real


def test_explore_opens_the_chart_that_the_home_page_showed(visitor, babel, monkeypatch):
    monkeypatch.setattr("explorer.web.pages.home._showcase", lambda _: index_of(babel))
    home = visitor.get("/")
    opened = visitor.get(link_named(home, "Explore babel"), follow=True)
    assert chart_data(opened, "chord") == chart_data(home, "chord")
