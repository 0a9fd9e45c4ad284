"""The start of a crawl's first file, which also gives the speed of downloads."""

import time
from contextlib import closing
from itertools import islice

from ingest.commoncrawl.costs import describe_speed, note_speed
from ingest.errors import InputError
from ingest.formats.archives.record import UnusableFileError
from ingest.formats.readers.archive import Archive
from ingest.formats.readers.full_pages import PageReader
from ingest.kinds.probes import CRAWLS, Probe, Trial
from ingest.models import Dataset
from ingest.sources.source import Source

_MOST_BYTES, _MOST_SECONDS = 2**24, 4
_LEAST_BYTES = 2**20  # or, before that time is up, the speed is mostly chance
_PAGES = 20


def _start_of_a_file(trial: Trial) -> str:
    source = Source.in_common_crawl((paths := trial.fresh.paths(trial.crawl, Dataset.Format.WAT))[0])
    with closing(source.chunks(trial.patience(source.name))) as stream:
        chunks, began = [next(stream, b"")], time.monotonic()
        size = 0
        while size < _MOST_BYTES and time.monotonic() - began < _MOST_SECONDS and (chunk := next(stream, b"")):
            chunks.append(chunk)
            size += len(chunk)
        seconds = time.monotonic() - began
    try:
        with closing(PageReader(Dataset.Detector.CLD2, "")) as reader:
            pages = len(list(islice(Archive(chunks).pages(reader), _PAGES)))
    except UnusableFileError as error:
        raise InputError(f"{source.name} {error}.") from None
    if not pages:
        raise InputError(f"{source.name} has no page in its first {size + len(chunks[0]):,} bytes.")
    read = "page of one was" if pages == 1 else f"{pages} pages of one were"
    found = f"{trial.crawl} has {len(paths):,}. The first {read} read."
    if size >= _LEAST_BYTES or (size and seconds >= _MOST_SECONDS):
        note_speed(size / seconds)
        return f"{found} It came at {describe_speed(size / seconds)}."
    return found


PROBES = (CRAWLS, Probe("The files of a crawl", _start_of_a_file))
