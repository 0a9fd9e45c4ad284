import re
from dataclasses import replace
from graphlib import CycleError

import pytest
import sqlglot
from sqlglot import exp

from ingest.recipes.relations import IMPORTED_PAIRS, PAGE_TABLES
from studies.builds import sql_files
from studies.builds.engines import duckdb_engine, duckdb_inputs
from studies.builds.engines.spark_sql import spark_sql
from studies.builds.plan import make_plan
from studies.builds.products import SqlProduct
from studies.builds.sql_files import sql_products
from studies.registry import definitions
from tests.support.in_process import build_of, ingest, stored_rows, write_files
from tests.support.random_crawls import random_crawl, shard_files, with_frameworks


def product(name, *reads):
    return SqlProduct(name=name, version=1, row="A row.", reads=reads, sql="")


def planned(products, given=PAGE_TABLES, stored=("last",)):
    return make_plan(products, {given}, set(stored), {}).products


def test_the_order_follows_from_what_is_read_and_nothing_unread_is_made():
    first, second, last = product("a.first", PAGE_TABLES), product("b.second", "a.first"), product("a.last", "b.second")
    assert planned([last, product("a.unread", "a.first"), second, first]) == [first, second, last]


def test_a_stand_in_is_used_where_its_namesake_cannot_be_made():
    usual, stand_in = product("a.last", PAGE_TABLES), product("a.last", IMPORTED_PAIRS)
    assert planned([usual, stand_in]) == [usual]
    assert planned([usual, stand_in], IMPORTED_PAIRS) == [stand_in]
    assert planned([usual], IMPORTED_PAIRS) == []


@pytest.mark.parametrize(
    ("products", "error", "message"),
    [
        ([product("a.last", "a.typo")], ValueError, "a.last reads a.typo, which is no product"),
        ([product("a.last", "a.other"), product("a.other", "a.last")], CycleError, "cycle"),
        ([product("a.other")], ValueError, "exactly one study must have a last.sql"),
        ([product("a.last"), product("b.last")], ValueError, "exactly one study must have a last.sql"),
        ([product("a.last"), replace(product("a.last"), version=2)], ValueError, "must have the same version"),
    ],
)
def test_a_mistake_in_the_products_is_named(products, error, message):
    with pytest.raises(error, match=message):
        planned(products)


@pytest.mark.parametrize("head", ["", "-- A row.\n", "-- version: 1\n", "-- A row.\n-- version: 1\n-- oder: x\n"])
def test_a_sql_file_with_a_bad_head_is_named(tmp_path, monkeypatch, head):
    write_files(tmp_path / "study" / "sql", {"bad.sql": f"{head}SELECT 1".encode()})
    monkeypatch.setattr(sql_files, "_STUDIES", tmp_path)
    with pytest.raises(ValueError, match=r"bad\.sql must start with a comment"):
        sql_files.product_files.__wrapped__()


def test_every_product_is_used_and_says_what_a_row_is():
    declared = definitions()
    read = {name for one in declared.products for name in one.reads}
    for one in declared.products:
        assert one.name in read or one.short_name in {*declared.stored, "facts"}, one.name
        assert one.row.startswith(("A row is ", "The one row ")), one.name


def test_every_sql_file_can_be_said_in_sparks_dialect():
    for one in sql_products():
        translated = spark_sql(one, definitions().constants)
        assert "$" not in translated, one.name
        assert set(re.findall(r"\w+__\w+", translated)) == {name.replace(".", "__") for name in one.reads}


def test_no_window_puts_pages_hosts_or_links_in_one_partition():
    """Those with no PARTITION BY run over days, the prefixes of names, or the pairs of languages."""
    over_everything = {
        (one.name, window.find_ancestor(exp.CTE).alias)
        for one in sql_products()
        for window in sqlglot.parse_one(one.sql, "duckdb").find_all(exp.Window)
        if not window.args.get("partition_by")
    }
    assert over_everything == {
        ("crawl.facts", "days"),
        ("crawl.numbered_domains", "prefixes"),
        ("crawl.numbered_hosts", "prefixes"),
        ("languages.language_pairs", "totals"),
        ("languages.language_pairs_by_page", "totals"),
    }


@pytest.mark.slow
def test_making_products_a_group_of_domains_at_a_time_changes_no_row(name, tmp_path, monkeypatch):
    files = write_files(tmp_path, shard_files(with_frameworks(random_crawl(seed=4), seed=4)))
    whole = stored_rows(build_of(ingest(name, files)))
    monkeypatch.setattr(duckdb_engine, "GROUP_PAGES", 100)
    monkeypatch.setattr(duckdb_inputs, "BATCH_PAGES", 70)
    assert stored_rows(build_of(ingest(f"{name}2", files))) == whole
    empty = {product for product, found in whole.items() if not found}
    assert empty == {"selection", "subsites", "unread_sites", "version_advisories", "challenges"}
