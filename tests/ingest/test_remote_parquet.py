"""Two columns of a remote Parquet file cost at most twice their bytes and the footer's."""

import io
from random import Random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from s3fs import S3FileSystem

from ingest import storage
from ingest.network.ranged_parquet import expect_columns, open_parquet
from ingest.recipes import connections
from ingest.sources.source import Source
from tests.support.stand_in import cut, refuse

COLUMNS = ["host", "language"]


def parquet_file(widths, rows=1000):
    random = Random(1)
    table = pa.table({name: [random.randbytes(width) for _ in range(rows)] for name, width in widths.items()})
    pq.write_table(table, file := io.BytesIO(), row_group_size=rows // 5, write_statistics=False)
    return table.select(COLUMNS), file.getvalue()


def bytes_needed(data):
    metadata = pq.read_metadata(io.BytesIO(data))
    chunks = [metadata.row_group(group).column(n) for group in range(5) for n in range(metadata.num_columns)]
    return metadata.serialized_size + sum(c.total_compressed_size for c in chunks if c.path_in_schema in COLUMNS)


def read_columns(source):
    with source.open() as file:
        parquet = open_parquet(file)
        expect_columns(file, parquet.metadata, COLUMNS)
        return pa.concat_tables(parquet.read_row_group(group, COLUMNS, use_threads=False) for group in range(5))


@pytest.mark.parametrize("gap", [1, 8, 20, 2000])
def test_s3_gives_at_most_twice_what_is_needed(s3_stand_in, gap):
    table, data = parquet_file({"host": 4, "url": gap, "language": 2, "digest": 300})
    s3_stand_in.files["bucket/index.parquet"] = data
    assert read_columns(Source("s3://bucket/index.parquet")).equals(table)
    assert s3_stand_in.bytes_sent <= 2 * bytes_needed(data) < len(data) / 5


@pytest.mark.slow
@pytest.mark.parametrize(("rows", "gap"), [(1000, 2000), (1000, 20), (100_000, 30)])
def test_a_query_on_stored_files_fetches_at_most_twice_what_is_needed(s3_stand_in, configure, tmp_path, rows, gap):
    table, data = parquet_file({"host": 4, "url": gap, "language": 2, "digest": 100}, rows)
    S3FileSystem.clear_instance_cache()
    configure(ATLAS_STORAGE_URL=f"s3://store/{tmp_path.name}")
    s3_stand_in.files[f"store/{tmp_path.name}/table.parquet"] = data
    with connections.connect(256, tmp_path) as database:
        stored = database.execute(
            f"SELECT host, language FROM {connections.parquet([storage.address('table.parquet')])}"
        )
        assert sorted(stored.fetchall()) == sorted(zip(*table.to_pydict().values(), strict=True))
    assert s3_stand_in.bytes_sent <= 2 * bytes_needed(data)


@pytest.mark.parametrize(("gap", "requests"), [(2000, 11), (1, 6)])
def test_common_crawl_gets_one_request_for_the_footer_and_one_for_neighbouring_columns(stand_in, gap, requests):
    table, stand_in.files["f"] = parquet_file({"host": 40, "url": gap, "language": 20, "digest": 2000})
    assert read_columns(Source.in_common_crawl("f")).equals(table)
    assert len(stand_in.requests) == requests


@pytest.mark.parametrize(
    "fault", [refuse(400), refuse(416), cut(1, honour_range=False), cut()], ids=["400", "416", "ignored", "cut"]
)
def test_a_server_that_stumbles_over_a_range_from_the_end(stand_in, fault):
    table, stand_in.files["f"] = parquet_file({"host": 40, "url": 200, "language": 20})
    stand_in.faults["f"] = [fault]
    assert read_columns(Source.in_common_crawl("f")).equals(table)


@pytest.mark.parametrize("data", [b"", b"PAR1", b"no Parquet at all", b"PAR1\xff\xff\xff\x7fPAR1"])
def test_what_is_no_parquet_file_is_refused(stand_in, data):
    stand_in.files["f"] = data
    with pytest.raises(pa.ArrowInvalid):
        read_columns(Source.in_common_crawl("f"))
