from collections.abc import Iterator

import pyarrow as pa

from studies.index.lists import Lists
from studies.index.products import PythonProduct, batch_of
from studies.languages.platforms import platforms_of


def _platforms(lists: Lists) -> Iterator[pa.RecordBatch]:
    yield batch_of(platforms_of(lists), PLATFORMS.schema)


PLATFORMS = PythonProduct(
    name="languages.platforms",
    version=1,
    row="A row is one entry of the platform list.",
    schema=pa.schema({"host": pa.string(), "domain": pa.string(), "with_subdomains": pa.bool_()}),
    make=_platforms,
)
