"""Where a product is stored in its table's order, an export is not sorted again."""

from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet as pq
from msgspec import structs

from ingest import storage
from studies.builds.manifest import write_manifest
from studies.builds.reader import OpenBuild
from studies.tables.selection import Selection
from tests.support.in_process import build_of, select

SPARED = ("pages", "links", "host-links", "hosts", "domains", "script-files", "script-hosts", "unrecognised-scripts")


def exported(selection):
    return pa.Table.from_batches(selection.batches())


def test_the_stored_order_is_the_tables_order(known):
    _, name, _ = known
    for table in SPARED:
        selection = select(name, table)
        assert "ORDER BY" not in selection.ordered_query.sql
        assert exported(selection).equals(selection.in_columns(sort=""))
    assert "ORDER BY" in select(name, "links", sort="target").ordered_query.sql


def test_many_row_groups_keep_their_order_and_a_build_that_states_none_is_sorted(demo, name):
    hosts = [f"{number:06}.org" for number in range(60_000)]
    links = pa.table({"source": hosts, "target": hosts, "pages": range(len(hosts))})
    build, table = build_of(demo), select(demo, "links").table
    for folder, rows, order in ((f"{name}-new", links, "source, target"), (f"{name}-old", links[::-1], "")):
        product = structs.replace(build.manifest.products["links"], order=order)
        write_manifest(folder, structs.replace(build.manifest, products={"links": product}))
        pq.write_table(rows, storage.address(f"{folder}/links.parquet"), row_group_size=500)
        selection = Selection(replace(table, reads=["links"]), OpenBuild.of_folder(folder), {})
        assert exported(selection).equals(links)
        storage.remove(folder)
