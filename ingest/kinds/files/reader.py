"""A worker's part in ingestion: one archive becomes one page table."""

import hashlib
from contextlib import closing

import msgspec

from ingest.datasets.changed_files import file_stamp
from ingest.datasets.page_readers import reader_for
from ingest.datasets.shard_results import commit_reading, counting_bytes, counting_pages
from ingest.errors import InputError, TemporaryError
from ingest.formats.archives.record import UnusableFileError
from ingest.formats.archives.record_traces import opening_of
from ingest.formats.page_table import write_page_table
from ingest.formats.readers.archive import Archive
from ingest.formats.readers.sandbox import ParserLostError
from ingest.jobs.attempt import Attempt
from ingest.models import Shard
from ingest.network.patience import JobPatience
from ingest.sources.source import Source


def read_shard(attempt: Attempt[Shard]) -> None:
    shard = attempt.job
    source = Source(shard.location)
    stamp = file_stamp(source)
    table = attempt.scratch / "pages.parquet"
    digest = hashlib.sha256()
    attempt.report(pages=0, bytes_read=0)
    try:
        with closing(source.chunks(JobPatience(attempt.pause))) as chunks:
            counted_chunks = counting_bytes(chunks, source, attempt, digest.update)
            archive = Archive(counted_chunks)
            pages = archive.pages(reader_for(shard, archive.kind))
            write_page_table(counting_pages(pages, attempt), table)
            for _ in counted_chunks:  # past any damage, so that the hash is the whole file's
                pass
    except UnusableFileError as error:
        raise InputError(f"{shard.source} {error}.") from None
    except ParserLostError as error:
        raise TemporaryError(str(error)) from None

    shard.stamp, shard.sha256, shard.damage = stamp or source.validator, digest.hexdigest(), archive.damage
    shard.marks, shard.opening, shard.skipped = archive.trace.text, opening_of(archive.trace.text), archive.skipped
    sections = archive.sections if archive.is_package or len(archive.sections) > 1 else []
    shard.contents, shard.sections = archive.trace.digest, msgspec.to_builtins(sections)
    shard.members = " ".join(sorted({name for one in sections for name in (one.digest, one.opening) if name}))
    commit_reading(attempt, table)
