from pathlib import Path

import pyarrow as pa

from ingest.formats.hosts.columns import domains_of
from ingest.recipes.relations import WHOLE_CRAWL
from studies.builds.lists import Lists
from studies.builds.products import Batches, PythonProducts, Rows, WorkerProduct

PRODUCTS = PythonProducts()


@PRODUCTS.declare(WorkerProduct, pa.schema({"domain": "string", "language": "string", "pages": "int64"}), WHOLE_CRAWL)
def domain_votes(_: Lists, __: Path, directory: Batches) -> Rows:
    """A row is some of a domain's pages in one language."""
    for batch in directory:
        yield batch.set_column(0, "domain", domains_of(batch["host"])).drop_null()
