from typing import NamedTuple

import pyarrow as pa

from ingest.jobs.model import FINISHED
from ingest.models import Dataset


class ShardRow(NamedTuple):
    source: str
    location: str
    state: str
    reason: str
    pages: int
    page_table: str
    suffix_list: str
    skipped: dict[str, int] | None


def shard_rows(dataset: Dataset) -> list[ShardRow]:
    """Sorted here, since each database has its own idea of alphabetical order."""
    return sorted(map(ShardRow._make, dataset.shards.values_list(*ShardRow._fields)))


def shard_frame(shards: list[ShardRow]) -> pa.Table:
    """What may be shown of the shards. Those that count are numbered as in the index."""
    numbers = iter(range(len(shards)))
    counted = [shard.state in FINISHED for shard in shards]
    return pa.table(
        {
            "position": pa.array(range(len(shards)), pa.int32()),
            "shard": pa.array([next(numbers) if counts else None for counts in counted], pa.int32()),
            "source": pa.array([shard.source for shard in shards], pa.string()),
            "state": pa.array([shard.state for shard in shards], pa.string()),
            "pages": pa.array(
                [shard.pages * counts for shard, counts in zip(shards, counted, strict=True)], pa.int64()
            ),
            "reason": pa.array([shard.reason for shard in shards], pa.string()),
        }
    )
