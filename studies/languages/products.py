from pathlib import Path

import pyarrow as pa

from studies.builds.lists import Lists
from studies.builds.products import Batches, WorkerProduct, batch_of
from studies.languages.lists import PLATFORM_LIST, hosts_on


def _platforms(lists: Lists, _: Path) -> Batches:
    yield batch_of(hosts_on(PLATFORM_LIST, lists), PLATFORMS.schema)


PLATFORMS = WorkerProduct(
    name="languages.platforms",
    version=1,
    row="A row is one entry of the platform list.",
    schema=pa.schema({"host": pa.string(), "domain": pa.string(), "with_subdomains": pa.bool_()}),
    make=_platforms,
)
