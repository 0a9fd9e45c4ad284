from collections.abc import Iterable
from dataclasses import dataclass, field

import pyarrow as pa

from studies.builds.manifest import StoredProduct

BATCH_ROWS = 100_000  # handed to a Python product at a time


@dataclass
class Built:
    """What an engine has made of a plan, in the folder of the build."""

    products: dict[str, StoredProduct] = field(default_factory=dict)
    facts: dict[str, int] = field(default_factory=dict)

    def add_facts(self, batches: Iterable[pa.RecordBatch]) -> None:
        (row,) = (row for batch in batches for row in batch.to_pylist())
        self.facts |= {name: value or 0 for name, value in row.items()}
