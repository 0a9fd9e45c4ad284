"""A build that is older than a table, a column or a product's version. Its other answers stay."""

import io
import json
import zipfile
from unittest.mock import patch

import pyarrow.parquet as pq
import pytest
from django.test import Client

from ingest.models import AdvisoryList
from studies.builds.errors import NotInVersionError
from studies.builds.reader import OpenBuild
from studies.builds.stored import StoredProducts
from studies.registry import CHARTS, TABLES, definitions
from tests.support.advisories import import_small_advisories
from tests.support.in_process import add_files, body_of, build_of, export, ingest, parse_csv, run_study, write_files
from tests.support.manifests import changed_manifest, stored_manifest
from tests.support.pages import text_of
from tests.support.random_crawls import random_crawl, shard_files
from tests.support.ranks import rank_for_good

OF_ONE_BUILD = [
    table
    for table in TABLES.values()
    if table.reads and table.name != "selection" and {"other", "with"}.isdisjoint(table.takes)
]
ASKING = {"library": "jquery", "having": "jquery", "source": "de"}
PAGES = ["", "languages/?same=1", "languages/de/", "graph/", "scripts/", "scripts/trust/", "compare/?other=advised"]


@pytest.fixture(scope="module")
def aged(tmp_path_factory):
    dataset = ingest("aged", write_files(tmp_path_factory.mktemp("aged"), shard_files(random_crawl(seed=2))))
    yield dataset.name
    dataset.delete()


@pytest.fixture(scope="module")
def advised(tmp_path_factory):
    import_small_advisories(tmp_path_factory.mktemp("advisories"))
    dataset = add_files("advised", write_files(tmp_path_factory.mktemp("advised"), shard_files(random_crawl(seed=2))))
    run_study(rank_for_good(dataset, ["facebook.com", "site1.com", "site2.de"]), sizes=1)
    AdvisoryList.objects.all().delete()  # or every later build would use them
    yield dataset.name
    dataset.delete()


def holding(name, wanted):
    products = stored_manifest(name)["products"]
    return changed_manifest(name, products={key: value for key, value in products.items() if wanted(key)})


@pytest.mark.slow
@pytest.mark.parametrize("table", OF_ONE_BUILD, ids=lambda table: table.name)
def test_a_table_and_its_charts_need_only_the_products_that_it_declares(aged, advised, statistics, table):
    name = next(name for name in (aged, advised, statistics) if table.is_in(build_of(name)))

    def answers():
        asking = {} if table.name == "links" else ASKING
        charts = [chart for chart in CHARTS.values() if chart.table is table]
        drawings = [chart.draw(chart.select(build_of(name), asking)) for chart in charts]
        return export(name, table.name), export(name, table.name, **asking), drawings

    whole = answers()
    with holding(name, table.reads.__contains__):
        assert answers() == whole
    with holding(name, lambda product: product != table.reads[0]), pytest.raises(NotInVersionError):
        answers()


@pytest.fixture(scope="module")
def products_by_page(aged, advised):
    """Those that a page asks after or names in a query. It cannot tell whether any other is there."""
    found = {}
    for page in PAGES:
        with (
            changed_manifest(aged),  # in a new folder, of which no answer is remembered
            patch.object(OpenBuild, "holds", autospec=True, side_effect=OpenBuild.holds) as asked,
            patch.object(StoredProducts, "named_in", autospec=True, side_effect=StoredProducts.named_in) as named,
        ):
            assert Client(SERVER_NAME="localhost").get(f"/d/{aged}/{page}").status_code == 200
        found[page] = {product for call in asked.call_args_list for product in call.args[1]}
        found[page].update(*(StoredProducts.named_in(*call.args) for call in named.call_args_list))
    assert all(found.values())
    return found


@pytest.mark.slow
@pytest.mark.parametrize("product", sorted(definitions().stored))
def test_pages_open_without_any_one_product(aged, products_by_page, visitor, product):
    with holding(aged, lambda other: other != product):
        for page in (page for page in PAGES if product in products_by_page[page]):
            assert visitor.get(f"/d/{aged}/{page}").status_code == 200, page
        assert visitor.get("/").status_code == 200


def test_the_rest_of_a_page_and_of_the_package_is_whole(aged, visitor):
    with holding(aged, lambda product: product != "script_owners"):
        page = text_of(visitor.get(f"/d/{aged}/scripts/?v=1"))
        table = visitor.get(f"/d/{aged}/script-owners.csv?v=1")
        package = zipfile.ZipFile(io.BytesIO(body_of(visitor.get(f"/d/{aged}/dataset.zip?v=1"))))
    sentence = "The answer is not in this version: version 1 of aged was indexed before it was counted."
    assert (page.count(sentence), "The most used libraries" in page) == (1, True)
    assert (table.status_code, table.text.startswith(sentence)) == (404, True)
    listed = [resource["path"] for resource in json.loads(package.read("datapackage.json"))["resources"]]
    assert (package.testzip(), package.namelist()) == (None, ["datapackage.json", *listed])
    assert ("libraries.parquet" in listed, "script-owners.parquet" in listed) == (True, False)


def test_a_product_of_another_version_with_no_adapter_is_not_read(aged):
    products = stored_manifest(aged)["products"]
    with (
        changed_manifest(aged, products=products | {"links": products["links"] | {"version": 0}}),
        pytest.raises(NotInVersionError),
    ):
        export(aged, "links")


def test_a_version_keeps_the_columns_and_the_package_that_it_had(aged, visitor):
    columns = build_of(aged).manifest.columns | {"pages": {"url": "As it was defined.", "host": "The host."}}
    del columns["links"]
    with changed_manifest(aged, columns=columns):
        assert list(parse_csv(export(aged, "pages"))[0]) == ["url", "host"]
        answer = visitor.get(f"/d/{aged}/pages.json").json()
        assert (list(answer["rows"][0]), answer["columns"][0]["description"]) == (["url", "host"], "As it was defined.")
        assert "Language, captured: not in this version." in text_of(visitor.get(f"/d/{aged}/tables/pages/"))
        package = zipfile.ZipFile(io.BytesIO(body_of(visitor.get(f"/d/{aged}/dataset.zip"))))
    assert pq.read_schema(package.open("pages.parquet")).names == ["url", "host"]
    assert "links.parquet" not in package.namelist()
