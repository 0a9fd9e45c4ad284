"""One look-up and one page, from the middle of a crawl's index."""

from contextlib import closing

from django.conf import settings

from ingest.errors import InputError
from ingest.formats.archives.record import Record, UnusableFileError
from ingest.formats.cdx import BlockList, Capture, Span, parse_cluster_index
from ingest.formats.page import Page
from ingest.formats.plurals import counted
from ingest.formats.readers.full_pages import PageReader
from ingest.kinds.directory_probe import DIRECTORY
from ingest.kinds.probes import CRAWLS, MODEL, Probe, Trial
from ingest.kinds.sites.cdx_index import LONGEST_REQUEST, fetch_captures, index_location, record_from_crawl, response_in
from ingest.models import Dataset
from ingest.network import mirror
from ingest.sources.source import Source

_LIST_BYTES = 2**12


def _pages(trial: Trial) -> list[tuple[Capture, Span]]:
    """The index starts with IP addresses, which are no sites."""
    source = Source(index_location(trial.fresh, trial.crawl))
    source.look(patience := trial.patience(source.name))
    middle = (source.size or 0) // 2
    lines = source.read_range(middle, min(_LIST_BYTES, middle or 1), patience).split(b"\n")[1:-1][:1]
    try:
        spans = BlockList(parse_cluster_index(lines)).spans([0], LONGEST_REQUEST)
    except UnusableFileError:
        raise InputError(f"{source.name} does not list a block after byte {middle:,}.") from None
    if pages := [(one, one.record) for one in fetch_captures(source.location, spans, "", patience) if one.record]:
        return pages
    raise InputError(f"The block at byte {spans[0].offset:,} of {spans[0].file} of {trial.crawl} lists no page.")


def _block(trial: Trial) -> str:
    return f"A block of {trial.crawl} lists {counted(len(trial.once(_pages)), 'page')}."


def _page(trial: Trial) -> str:
    capture, span = trial.once(_pages)[0]
    return _parsed(record_from_crawl(capture, span, trial.patience(span.file))[0], span)


def _mirror(trial: Trial) -> str:
    if not settings.ATLAS_CC_MIRROR:
        return "None is set, so all comes from Common Crawl."
    capture, span = trial.once(_pages)[0]
    if (record := response_in(mirror.fetch(*span, trial.patience(span.file)))) and capture.is_in(record):
        return _parsed(record, span)
    mirror.distrust(span.file)
    raise InputError(f"Its {span.file} does not have at byte {span.offset:,} what the index says.")


def _parsed(record: Record, span: Span) -> str:
    with closing(PageReader(Dataset.Detector.CLD2, "")) as reader:
        (outcome,) = reader.read([record])
    if isinstance(outcome, Page):
        return f"A page of {outcome.host} was read."
    raise InputError(f"The record at byte {span.offset:,} of {span.file} is no page: {outcome}.")


PROBES = (
    CRAWLS,
    Probe("The index of sites", _block),
    Probe("A single page", _page),
    Probe("The mirror", _mirror, "Without the mirror, it takes about three times as long."),
    DIRECTORY._replace(without_it="Sites cannot be chosen by language, or from a whole crawl."),
    MODEL,
)
