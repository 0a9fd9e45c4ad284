from pathlib import Path

import pyarrow as pa

from studies.builds.lists import Lists
from studies.builds.products import PythonProducts, Rows, WorkerProduct
from studies.languages.lists import PLATFORM_LIST, hosts_on

PRODUCTS = PythonProducts()


@PRODUCTS.declare(WorkerProduct, pa.schema({"host": pa.string(), "domain": pa.string(), "with_subdomains": pa.bool_()}))
def platforms(lists: Lists, _: Path) -> Rows:
    """A row is one entry of the platform list."""
    yield hosts_on(PLATFORM_LIST, lists)
