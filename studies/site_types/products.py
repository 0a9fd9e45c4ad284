"""The products that apply the model and the suffixes. Spark's executors make the first."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from studies.builds.lists import Lists
from studies.builds.products import Batches, MappedProduct, WorkerProduct, batch_of
from studies.site_types.lists import model_of, suffixes_of


def _page_types(lists: Lists, pages: Batches) -> Iterator[pa.RecordBatch]:
    model = model_of(lists)
    for batch in pages:
        yield pa.record_batch([batch["host"], model.types_of(batch)], PAGE_TYPES.schema).drop_null()


def _suffix_types(lists: Lists, _: Path) -> Batches:
    yield batch_of(suffixes_of(lists).items(), SUFFIX_TYPES.schema)


PAGE_TYPES = MappedProduct(
    name="site_types.page_types",
    version=1,
    row="A row is one page to which the model gives a type.",
    reads=("site_types.page_traits",),
    split=True,
    schema=pa.schema({"host": pa.string(), "type": pa.string()}),
    make=_page_types,
)
SUFFIX_TYPES = WorkerProduct(
    name="site_types.suffix_types",
    version=1,
    row="A row is one public suffix of government or education.",
    schema=pa.schema({"suffix": pa.string(), "type": pa.string()}),
    make=_suffix_types,
)
