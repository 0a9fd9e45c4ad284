"""A file that shares archives with another gets a page table of the rest, and keeps its whole one in reserve."""

import hashlib
from collections.abc import Collection
from itertools import compress
from pathlib import Path
from tempfile import TemporaryDirectory

from ingest import storage
from ingest.formats.archives.sections import all_skipped
from ingest.formats.page_table import copy_runs
from ingest.models import Dataset, Shard


def count_only(shard: Shard, is_kept: list[bool], tables_in_use: Collection[str]) -> bool:
    """Of its sections, only these. False if that needs a page table which is gone."""
    if not (whole := shard.table_of_all):
        return False
    # The same choice has the same name, so that it makes no new version.
    choice = hashlib.sha256(bytes(is_kept)).hexdigest()[:12]
    wanted = whole if all(is_kept) else f"{whole.removesuffix('-pages.parquet')}-{choice}-pages.parquet"
    if wanted == shard.page_table and (wanted == whole or wanted in tables_in_use):
        return True
    archives = shard.archives
    is_stored = wanted in tables_in_use and storage.filesystem().exists(storage.address(wanted))
    if wanted != whole and not is_stored:
        try:
            with storage.filesystem().open(storage.address(whole)) as source, TemporaryDirectory() as folder:
                copy_runs(source, [one.rows for one in archives], is_kept, local := Path(folder) / "pages.parquet")
                storage.move_in(local, wanted)
        except FileNotFoundError:
            return False
    kept = list(compress(archives, is_kept))
    Shard.objects.filter(pk=shard.pk).update(
        page_table=wanted,
        whole_table="" if wanted == whole else whole,
        pages=sum(one.pages for one in kept),
        revisits=sum(one.revisits for one in kept),
        revisited_pages=0,
        skipped=all_skipped(kept),
    )
    Dataset.objects.filter(pk=shard.dataset_id).update(may_have_spare_tables=True)
    return True
