"""Looking sites up in a crawl's CDX files."""

import io
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from gzip import decompress

import pyarrow.parquet as pq
from django.conf import settings

from ingest import storage
from ingest.commoncrawl.catalogue import Catalogue, draw_sample
from ingest.errors import InputError, MustWaitError
from ingest.formats.archives.decompression import ChunkStream
from ingest.formats.archives.record import DamagedArchiveError, Record, UnusableFileError
from ingest.formats.archives.records import read_records
from ingest.formats.cdx import BlockList, Capture, Span, captures_in, key_of, parse_cluster_index
from ingest.formats.criteria import Criteria, is_under
from ingest.formats.hosts.urls import parse_url, site_of_url
from ingest.jobs.attempt import Attempt
from ingest.jobs.model import State
from ingest.models import SiteChoice, StoredBlockList
from ingest.network import mirror
from ingest.network.patience import JobPatience, Patience
from ingest.sources.source import Source

BLOCKS_PER_SITE = 2
LONGEST_REQUEST = 2**23  # bytes


def index_location(catalogue: Catalogue, crawl: str) -> str:
    if path := next((path for path in catalogue.paths(crawl, "cc-index") if path.endswith("/cluster.idx")), None):
        return Source.in_common_crawl(path).location
    raise InputError(f"The index of {crawl} has no cluster.idx, so its sites cannot be looked up.")


def has_block_list(crawl: str) -> bool:
    stored = StoredBlockList.objects.filter(crawl=crawl).first()
    return stored is not None and not storage.missing([stored.file])


def block_list(attempt: Attempt[SiteChoice]) -> BlockList:
    """Downloaded by the first dataset of its crawl."""
    choice, crawl = attempt.job, attempt.job.dataset.crawl
    if not has_block_list(crawl):
        rivals = SiteChoice.objects.filter(state=State.RUNNING, location=choice.location)
        if rivals.filter(started_at__lt=choice.started_at).exists():
            raise MustWaitError("waiting for another dataset to download cluster.idx", settings.ATLAS_COOL_DOWN_SECONDS)
        _store_block_list(attempt)
    with storage.filesystem().open(storage.address(StoredBlockList.objects.get(crawl=crawl).file)) as file:
        return BlockList(pq.read_table(file))


def _store_block_list(attempt: Attempt[SiteChoice]) -> None:
    source, crawl = Source(attempt.job.location), attempt.job.dataset.crawl
    try:
        with closing(source.chunks(JobPatience(attempt.pause))) as chunks:
            table = parse_cluster_index(io.BufferedReader(ChunkStream(_while_wanted(chunks, attempt))))
    except UnusableFileError as error:
        raise InputError(f"{source.name} {error}.") from None
    pq.write_table(table, local := attempt.scratch / "blocks.parquet", compression="zstd")
    stored = attempt.store(local, f"indexes/{crawl}")
    with attempt.committing():
        StoredBlockList(crawl, stored).save()


def _while_wanted(chunks: Iterable[bytes], attempt: Attempt[SiteChoice]) -> Iterator[bytes]:
    for chunk in chunks:
        attempt.report()
        yield chunk


def widest_name(site: str, criteria: Criteria) -> str:
    """The host that all of a site's matching pages are on or under."""
    return criteria.suffix if criteria.suffix and is_under(criteria.suffix, site) else site


def look_ups(
    blocks: BlockList, name: str, host: str | None, seed: int, home_page: bool = False, inner: Sequence[str] = ()
) -> list[Span]:
    """A home page sorts first among its host's, so it ends the block before the host's first, or starts that one."""
    of_home = blocks.holding_host(name)[:2] if home_page else ()
    return blocks.spans(sorted({*_drawn_blocks(blocks, name, host, seed, inner), *of_home}), LONGEST_REQUEST)


def _drawn_blocks(blocks: BlockList, name: str, host: str | None, seed: int, inner: Sequence[str]) -> Iterable[int]:
    """At most two blocks: all of the site's if they are no more, or else some of its `host`'s, if one is preferred."""
    if len(holding := blocks.holding(name)) > BLOCKS_PER_SITE and host:
        holding = blocks.holding_host(host)
    elif len(holding) > BLOCKS_PER_SITE and inner:
        return _blocks_beside(blocks, name, inner, seed)
    if len(holding) <= BLOCKS_PER_SITE:
        with_ports = sorted({*holding, *blocks.holding_ports(name)[:BLOCKS_PER_SITE]})
        return with_ports if len(with_ports) <= BLOCKS_PER_SITE else holding
    # Neighbours, so that one request fetches both. The first block may hold nothing of the site.
    starts = {f"{name}:{block}": block for block in holding[1 : 1 - BLOCKS_PER_SITE]}
    start = starts[draw_sample(list(starts), 1, seed)[0]]
    return range(start, start + BLOCKS_PER_SITE)


def _blocks_beside(blocks: BlockList, name: str, inner: Sequence[str], seed: int) -> set[int]:
    """The sites that are listed below a site may fill most of its blocks. This takes its first, and one of its own.

    If it has few lines, they may lie between any two of those sites, so it takes every block that none of them fills.
    """
    holding, theirs = blocks.holding(name), [blocks.holding(site) for site in inner]
    started = {block for its in theirs for block in its[1:]}
    own = {f"{name}:{block}": block for block in holding[1:] if block not in started}  # which start with a line of it
    if len(own) < BLOCKS_PER_SITE:
        return set(holding).difference(*(its[1:-1] for its in theirs))
    return {holding[0], own[draw_sample(list(own), 1, seed)[0]]}


def fetch_captures(index_location: str, spans: Iterable[Span], name: str, patience: Patience) -> Iterator[Capture]:
    """`index_location` is that of cluster.idx, which the CDX files lie beside."""
    for span in spans:
        source = Source(f"{index_location.rpartition('/')[0]}/{span.file}")
        data = source.read_range(span.offset, span.length, patience)
        try:
            text = decompress(data)
        except (OSError, EOFError, zlib.error):
            raise InputError(f"{source.name} has no whole block at byte {span.offset:,}.") from None
        yield from captures_in(text, name)


def fetch_record(capture: Capture, span: Span, patience: Patience) -> tuple[Record, bytes]:
    """With the bytes that it came in."""
    if data := mirror.read(*span, patience):
        if (record := response_in(data)) and capture.is_in(record):
            return record, data
        mirror.distrust(span.file)
    return record_from_crawl(capture, span, patience)


def record_from_crawl(capture: Capture, span: Span, patience: Patience) -> tuple[Record, bytes]:
    data = Source.in_common_crawl(span.file).read_range(span.offset, span.length, patience)
    if (record := response_in(data)) and site_of_url(record.url) == capture.site:
        return record, data
    raise InputError(f"{span.file} does not have at byte {span.offset:,} what the index says.")


def response_in(data: bytes) -> Record | None:
    with suppress(UnusableFileError, DamagedArchiveError):
        if (record := next(read_records([data]), None)) and record.type == "response":
            return record
    return None


def is_wanted(capture: Capture, criteria: Criteria) -> bool:
    is_in_language = criteria.language in ("", capture.language)
    return capture.record is not None and is_in_language and criteria.allows_host(capture.site.host)


def is_home_page(url: str, name: str) -> bool:
    """By its CDX key, and so under either scheme, and with or without "www."."""
    parts = parse_url(url)
    if parts is None or parts.pathname != "/" or parts.search or parts.port:
        return False
    return key_of(parts.hostname.removesuffix(".")) == key_of(name)
