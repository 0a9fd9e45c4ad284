"""A dataset whose exports are too large for a socket's buffers, made without reading an archive for each page."""

import random

import pyarrow as pa
import pyarrow.parquet as pq

from ingest import storage
from ingest.models import Shard
from tests.support.archives import response
from tests.support.in_process import add_files, work_on, write_files


def large_dataset(name, folder, pages, public=True):
    """Its URLs are 400 characters long and do not compress well."""
    dataset = add_files(name, write_files(folder, {"one.warc": response("<p>Hello")}), public=public)
    shard = work_on(dataset, [Shard]).shards.get()
    model = pq.read_table(path := storage.address(shard.page_table))
    table, noise = model.take([0] * pages), random.Random(0)
    urls = pa.array(f"{model['url'][0]}{noise.randbytes(200).hex()}" for _ in range(pages))
    pq.write_table(table.set_column(table.schema.get_field_index("url"), table.schema.field("url"), urls), path)
    dataset.shards.update(pages=pages)
    return work_on(dataset)
