"""The products that apply the model and the suffixes. Spark's executors make the first."""

from pathlib import Path

import pyarrow as pa

from studies.builds.lists import Lists
from studies.builds.products import Batches, MappedProduct, PythonProducts, Rows, WorkerProduct, text_columns
from studies.site_types.lists import model_of, suffixes_of

PRODUCTS = PythonProducts()

_PAGE_TYPES = text_columns("host", "type")


@PRODUCTS.declare(MappedProduct, _PAGE_TYPES, "site_types.page_traits", split=True)
def page_types(lists: Lists, pages: Batches) -> Rows:
    """A row is one page to which the model gives a type."""
    model = model_of(lists)
    for batch in pages:
        yield pa.record_batch([batch["host"], model.types_of(batch)], _PAGE_TYPES).drop_null()


@PRODUCTS.declare(WorkerProduct, text_columns("suffix", "type"))
def suffix_types(lists: Lists, _: Path) -> Rows:
    """A row is one public suffix of government or education."""
    yield suffixes_of(lists).items()
