"""Format 1 stored no marks, and its files may be gone. So its copies are recognised by their page tables."""

from contextlib import suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from ingest import storage
from ingest.jobs.model import FINISHED, State
from ingest.models import Shard

_COMPARED = ("url", "links")


def lend_marks(fresh: Shard, table: Path) -> None:
    """Give a shard that starts with the same pages as many of the fresh one's marks as are surely its own too."""
    shards = Shard.objects.filter(dataset=fresh.dataset_id)
    states = FINISHED if fresh.damage else [State.DAMAGED]
    for old in shards.filter(state__in=states, opening__in=["", fresh.opening]):
        marks = fresh.marks if old.pages >= fresh.pages else fresh.opening
        is_news = marks != old.marks and marks.startswith(old.marks)
        if is_news and (pages := min(old.pages, fresh.pages)) and _start_alike(old.page_table, table, pages):
            shards.filter(sha256=old.sha256).update(marks=marks, opening=fresh.opening)


def _start_alike(stored: str, local: Path, pages: int) -> bool:
    with suppress(FileNotFoundError), storage.filesystem().open(storage.address(stored)) as file:
        one, other = _first_pages(pq.ParquetFile(file), pages), _first_pages(pq.ParquetFile(local), pages)
        return bool(one.equals(other))
    return False


def _first_pages(table: pq.ParquetFile, pages: int) -> pa.Table:
    rows = table.read([*_COMPARED, "revisit"])  # which format 1 lacks
    is_page = rows["revisit"].is_null() if "revisit" in rows.column_names else rows["url"].is_valid()
    return rows.select(_COMPARED).filter(is_page)[:pages]
