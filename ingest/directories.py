"""Language directories: pages by host and language, from a crawl's columnar index or from a file."""

import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq
from django.db import transaction

from ingest import storage
from ingest.catalogue import Catalogue
from ingest.errors import InputError
from ingest.jobs.attempt import Attempt
from ingest.jobs.model import State
from ingest.models import Dataset, Directory, DirectoryPart
from ingest.reading.language_codes import UNKNOWN, standard_code
from ingest.reading.urls import site_of_typed
from ingest.saved_tables import Field, heading_key, line_error, read_rows
from ingest.sources import Source

MAX_TEXT_FILE_BYTES = 100 * 2**20

_FIRST_CRAWL_WITH_LANGUAGES = "CC-MAIN-2018-39"
_SCHEMA = pa.schema({"host": pa.string(), "language": pa.string(), "pages": pa.int64()})

Pages = Counter[tuple[str, str]]  # by host and language


def _host(text: str) -> str | None:
    site = site_of_typed(text)
    return site.host if site else None


def _primary_language(text: str) -> str | None:
    """Common Crawl lists up to three languages, the main one first. Detectors know no regions."""
    code = standard_code(text.partition(",")[0])
    return code and code.partition("-")[0]


_FIELDS = [
    Field("host", frozenset({"host", "hostname", "urlhostname", "domain", "site"}), _host),
    Field("language", frozenset({"language", "lang", "languagecode", "contentlanguages"}), _primary_language),
]


def attach_crawl_directory(dataset: Dataset, catalogue: Catalogue, crawl: str) -> Directory:
    """Give the dataset the crawl's directory, and queue whatever parts of it are not read yet."""
    _check_has_hosts(dataset)
    crawl = catalogue.crawl_id(crawl)
    if crawl < _FIRST_CRAWL_WITH_LANGUAGES:
        raise InputError(f"The index of {crawl} has no languages. They start with {_FIRST_CRAWL_WITH_LANGUAGES}.")
    paths = [path for path in catalogue.paths(crawl, "cc-index-table") if "/subset=warc/" in path]
    if not paths:
        raise InputError(f"The index of {crawl} lists no files of pages.")
    with transaction.atomic():
        directories = Directory.objects.select_for_update()
        directory, created = directories.get_or_create(crawl=crawl, defaults={"source": crawl})
        if created:
            locations = (Source.in_common_crawl(path).location for path in paths)
            DirectoryPart.objects.bulk_create(DirectoryPart(directory=directory, location=at) for at in locations)
        DirectoryPart.objects.filter(directory=directory, state__in=[State.FAILED, State.CANCELLED]).restart()
        if not directory.is_complete():
            dataset.update(next_directory=directory)
        elif dataset.directory != directory:
            dataset.revise(directory=directory, next_directory=None)
    return directory


def detach_directory(dataset: Dataset) -> None:
    """Stop the reading of a directory that nobody else waits for or, if none is being read, drop the one in use."""
    if unfinished := dataset.next_directory:
        dataset.update(next_directory=None)
        if not unfinished.waiting_datasets.exists():
            DirectoryPart.objects.filter(directory=unfinished).cancel()
    elif dataset.directory:
        dataset.revise(directory=None)


def attach_file_directory(dataset: Dataset, source: Source, patience: float) -> Directory:
    _check_has_hosts(dataset)
    with tempfile.TemporaryDirectory() as folder:
        local = Path(folder) / "hosts.parquet"
        if source.name.lower().endswith((".parquet", ".pq")):
            with source.open() as file:
                entries = _write_part(_count_parquet(source.name, file), local)
        else:
            entries = _write_part([_count_text(source.name, source.read(MAX_TEXT_FILE_BYTES, patience))], local)
        if not entries:
            raise InputError(f"{source.name} gives the language of no host.")
        directory = Directory(source=source.name)
        storage.move_in(local, stored := f"{directory.folder}/{local.name}")
    with transaction.atomic():
        directory.save()
        directory.parts.create(location=source.location, file=stored, state=State.DONE)
        dataset.revise(directory=directory, next_directory=None)
    return directory


def read_part(attempt: Attempt[DirectoryPart]) -> None:
    part = attempt.job
    source = Source(part.location)
    local = attempt.scratch / "hosts.parquet"
    with source.open(attempt.pause) as file:
        _write_part(_count_parquet(source.name, file), local)
    with attempt.finishing(file=attempt.store(local, part.directory.folder)):
        # The lock makes the last two parts finish in turn, so that one of them sees the whole.
        directory = Directory.objects.select_for_update().get(pk=part.directory_id)
        if directory.is_complete():
            for dataset in directory.waiting_datasets.all():
                dataset.revise(directory=directory, next_directory=None)


def _check_has_hosts(dataset: Dataset) -> None:
    if dataset.kind == Dataset.Kind.PAIRS:
        raise InputError(f"{dataset} holds imported pairs, so it has no hosts to give languages to.")


def _count_parquet(file_name: str, file: IO[bytes]) -> Iterator[Pages]:
    """Reads two columns only. An index holds IP addresses and pages with no language, which are passed over."""
    try:
        parquet = pq.ParquetFile(file, pre_buffer=False)
        columns = [_column(file_name, parquet.schema_arrow.names, field) for field in _FIELDS]
        for row_group in range(parquet.num_row_groups):
            rows = parquet.read_row_group(row_group, columns=columns, use_threads=False).drop_null()
            groups = rows.group_by(columns).aggregate([([], "count_all")])
            pages: Pages = Counter()
            for name, code, count in zip(*(groups[c].to_pylist() for c in [*columns, "count_all"]), strict=True):
                if (host := _host(str(name))) and (language := _primary_language(str(code))):
                    pages[host, language] += count
            yield pages
    except (pa.ArrowException, OSError) as error:
        if getattr(error, "errno", None):  # the disk's fault, not the file's
            raise
        raise InputError(f"{file_name} is not a readable Parquet file.") from None


def _column(file_name: str, names: list[str], field: Field) -> str:
    if matches := [name for name in names if heading_key(name) in field.headings]:
        return min(matches, key=lambda name: heading_key(name) != field.name)
    raise InputError(f"{file_name} has no column named {field.name}.")


def _count_text(file_name: str, body: bytes) -> Pages:
    pages: Pages = Counter()
    for line, (name, code) in read_rows(file_name, body, _FIELDS):
        if not (host := _host(name)):
            raise line_error(file_name, line, f"{name[:80]!r} is not a host name")
        if not (language := _primary_language(code)):
            raise line_error(file_name, line, f"{code[:40]!r} is not a language code, such as de")
        pages[host, language] += 1
    return pages


def _write_part(batches: Iterable[Pages], path: Path) -> int:
    entries = 0
    with pq.ParquetWriter(path, _SCHEMA, compression="zstd") as writer:
        for pages in batches:
            if rows := [(*key, count) for key, count in pages.items() if key[1] != UNKNOWN]:
                writer.write_batch(pa.record_batch(list(zip(*rows, strict=True)), schema=_SCHEMA))
                entries += len(rows)
    return entries
