from pathlib import Path

import pyarrow as pa

from ingest.formats.language.codes import declared_code
from studies.builds.lists import Lists
from studies.builds.products import Batches, MappedProduct, PythonProducts, Rows, WorkerProduct, text_columns
from studies.languages.lists import PLATFORM_LIST, hosts_on

PRODUCTS = PythonProducts()


@PRODUCTS.declare(WorkerProduct, pa.schema({"host": pa.string(), "domain": pa.string(), "with_subdomains": pa.bool_()}))
def platforms(lists: Lists, _: Path) -> Rows:
    """A row is one entry of the platform list."""
    yield hosts_on(PLATFORM_LIST, lists)


@PRODUCTS.declare(MappedProduct, text_columns("host", "domain", "language"), "languages.alternate_tags", split=True)
def declared_languages(_: Lists, tags: Batches) -> Rows:
    """A row is one host with a language that hreflang gives it. Two tags for one language give two rows."""
    for batch in tags:
        coded = batch["tag"].dictionary_encode()
        codes = pa.array(map(declared_code, coded.dictionary.to_pylist()), pa.string()).take(coded.indices)
        yield batch.drop_columns("tag").append_column("language", codes).drop_null()
