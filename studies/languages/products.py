from pathlib import Path

import pyarrow as pa

from ingest.formats.language.codes import declared_code
from studies.builds.lists import Lists
from studies.builds.products import Batches, PythonProducts, Rows, WorkerProduct, text_columns
from studies.languages.lists import PLATFORM_LIST, hosts_on

PRODUCTS = PythonProducts()


@PRODUCTS.declare(WorkerProduct, pa.schema({"host": pa.string(), "domain": pa.string(), "with_subdomains": pa.bool_()}))
def platforms(lists: Lists, _: Path) -> Rows:
    """A row is one entry of the platform list."""
    yield hosts_on(PLATFORM_LIST, lists)


@PRODUCTS.declare(WorkerProduct, text_columns("tag", "language"), "languages.used_tags")
def tag_languages(_: Lists, __: Path, tags: Batches) -> Rows:
    """A row is one hreflang tag that names a language."""
    for batch in tags:
        yield [(tag, code) for tag in batch["tag"].to_pylist() if (code := declared_code(tag))]
