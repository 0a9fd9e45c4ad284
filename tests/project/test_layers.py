"""What import-linter cannot see: SQL, the products that tables read, and studies that it has not been told of."""

import tomllib
from dataclasses import replace
from pathlib import Path

import grimp
import pytest

from studies.folders import FOLDERS
from studies.registry import STUDIES, definitions

ROOT = Path(__file__).parents[2]
CONTRACTS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["importlinter"]["contracts"]
LAYERS = next(contract["layers"] for contract in CONTRACTS if contract["name"] == "Inside studies")
DEPTHS = {name: depth for depth, layer in enumerate(LAYERS) for name in layer.split(" | ")}

ROWS = ("ingest.models", "studies.models", "studies.versions")
WORK_ON_ROWS = {"studies.graph.scaling.job", "studies.graph.scaling.requests"}


@pytest.fixture(scope="module")
def imports():
    graph = grimp.build_graph("explorer", "frontend", "ingest", "studies", cache_dir=None)
    return [(module, one) for module in graph.modules for one in graph.find_modules_directly_imported_by(module)]


def may_read(study, other):
    return study == other or DEPTHS.get(other, -1) > DEPTHS.get(study, -1)


def study_of(module):
    top, _, rest = module.partition(".")
    return folder if top == "studies" and (folder := rest.partition(".")[0]) in FOLDERS else None


def is_page(module):
    return study_of(module) and module.split(".")[2:3] == ["pages"]


def reads_against_the_layers(products):
    pairs = ((product.name, read) for product in products for read in product.reads if not read.startswith("recipe."))
    return [pair for pair in pairs if not may_read(*(name.partition(".")[0] for name in pair))]


def test_a_product_reads_only_its_own_study_and_those_below():
    products = definitions().products
    assert reads_against_the_layers(products) == []
    pages = next(product for product in products if product.name == "crawl.pages")
    assert reads_against_the_layers([replace(pages, reads=("scripts.loads",))]) == [("crawl.pages", "scripts.loads")]


@pytest.mark.parametrize(("folder", "study"), list(zip(FOLDERS, STUDIES, strict=True)), ids=FOLDERS)
def test_a_table_reads_only_its_own_study_and_those_below(folder, study):
    owners = {product.short_name: product.name.partition(".")[0] for product in definitions().products}
    reads = {*study.keeps, *(name for table in study.all_tables for name in table.reads)}
    assert [name for name in reads if not may_read(folder, owners[name])] == []


def test_only_pages_import_pages_or_a_study_that_is_not_below(imports):
    between = [(one, other) for one, other in imports if study_of(one) and not is_page(one)]
    assert [pair for pair in between if is_page(pair[1]) or pair[1].startswith("studies.pages")] == []
    assert [pair for pair in between if study_of(pair[1]) and not may_read(*map(study_of, pair))] == []


def test_the_builder_and_the_site_know_no_study_by_name(imports):
    """The demo, and the task and the command of a scaling run, are about one."""
    outside = {one for one, other in imports if study_of(other) and not study_of(one)}
    assert {one for one in outside if not one.startswith("explorer.management.")} == {"explorer.demo", "studies.tasks"}


def test_no_query_sees_a_row(imports):
    def is_for_queries(module):
        shared = module.startswith(("studies.builds", "studies.tables", "studies.charts"))
        return shared or (study_of(module) and not is_page(module))

    assert {one for one, other in imports if is_for_queries(one) and other.startswith(ROWS)} == WORK_ON_ROWS
