"""A worker's part in reading chosen sites: a batch of them becomes one page table."""

import hashlib
from collections import Counter
from collections.abc import Iterator

import msgspec
import pyarrow.parquet as pq

from ingest.commoncrawl.catalogue import draw_sample
from ingest.datasets.page_readers import reader_for
from ingest.datasets.shard_results import commit_reading, counting_pages
from ingest.errors import InputError, TemporaryError
from ingest.formats.archives.record import Record
from ingest.formats.cdx import Capture, Span
from ingest.formats.criteria import Criteria
from ingest.formats.page import MAX_PAGE_BYTES, Site, Skip, newly_skipped
from ingest.formats.page_table import write_page_table
from ingest.formats.readers.archive import ArchiveKind, pages_among
from ingest.formats.readers.sandbox import ParserLostError
from ingest.formats.site_lists import site_among
from ingest.jobs.attempt import Attempt
from ingest.kinds.sites.cdx_index import fetch_captures, fetch_record, is_home_page, is_wanted, widest_name
from ingest.models import ChosenSite, Shard
from ingest.network.patience import RangesPatience
from ingest.sources.source import Source

_Outcome = ChosenSite.Outcome


def read_sites(attempt: Attempt[Shard]) -> None:
    shard, table = attempt.job, attempt.scratch / "pages.parquet"
    sites = list(shard.dataset.sites.filter(batch=shard.source).order_by("pk"))
    pages_before, fetcher = sum(site.pages for site in sites), _Fetcher(attempt)
    attempt.report(pages=0, bytes_read=0)
    try:
        outcomes = reader_for(shard, ArchiveKind.FULL).read(record for site in sites for record in fetcher.of(site))
        write_page_table(counting_pages(pages_among(outcomes, fetcher.skipped), attempt), table)
    except ParserLostError as error:
        raise TemporaryError(str(error)) from None

    places = pq.read_table(table, columns=["host", "domain"]).to_pylist()
    pages = Counter(site_among(Site(**place), fetcher.listed) for place in places)
    if pages.total() + newly_skipped(fetcher.skipped) < pages_before:
        raise InputError(f"{shard.source} gave fewer pages than before.")
    for site in sites:
        site.pages = pages[site.domain]
        site.outcome = _Outcome.READ if site.pages else site.outcome
        fetcher.digest.update(f"{site.domain} {site.outcome}".encode())
    shard.sha256, shard.skipped = fetcher.digest.hexdigest(), fetcher.skipped
    commit_reading(attempt, table, also=lambda: ChosenSite.objects.bulk_update(sites, ["outcome", "reason", "pages"]))


class _Fetcher:
    def __init__(self, attempt: Attempt[Shard]) -> None:
        self._attempt, self._choice = attempt, attempt.job.dataset.site_choice
        self._criteria = msgspec.convert(self._choice.criteria, Criteria)
        self._patience = RangesPatience(attempt.pause, Source(self._choice.location).url)
        self._bytes = 0
        self.listed = set(self._criteria.domains)
        self.skipped: Counter[str] = Counter()
        self.digest = hashlib.sha256()

    def of(self, site: ChosenSite) -> Iterator[Record]:
        """The site's records. It sets the outcome that holds if none of them turns out to be a page."""
        spans = [Span(*span) for span in site.look_ups]
        captures, outcome, site.reason = [], _Outcome.NOT_IN_CRAWL, ""
        try:
            for capture in fetch_captures(self._choice.location, spans, site.domain, self._patience):
                if site_among(capture.site, [site.domain]) == site.domain:
                    outcome = _Outcome.NO_MATCH
                    if site_among(capture.site, self.listed) == site.domain:
                        captures.append(capture)
        except InputError as error:
            site.outcome, site.reason = _Outcome.FAILED, str(error)
            return
        self._count(sum(span.length for span in spans))
        site.outcome = outcome
        # Lines are in the order of time, so a URL that was captured twice keeps its last record.
        pages = {one.url: (one, one.record) for one in captures if one.record and is_wanted(one, self._criteria)}
        for capture, span in map(pages.__getitem__, self._draw(list(pages), site)):
            if span.length > MAX_PAGE_BYTES:
                self.skipped[Skip.TOO_LARGE] += 1
            elif record := self._record(capture, span, site):
                yield record
            else:
                self.skipped[Skip.NOT_FETCHED] += 1
                site.outcome = _Outcome.FAILED

    def _draw(self, urls: list[str], site: ChosenSite) -> list[str]:
        """Of the addresses of its home page, one is taken: the shortest with https."""
        choice, name = self._choice, widest_name(site.domain, self._criteria)
        homes = [url for url in urls if is_home_page(url, name)] if choice.home_page else []
        first = sorted(homes, key=lambda url: (not url.startswith("https:"), len(url), url))[:1]
        others = [url for url in urls if url not in homes]
        return first + draw_sample(others, choice.pages_per_site - len(first), choice.dataset.seed or 0)

    def _record(self, capture: Capture, span: Span, site: ChosenSite) -> Record | None:
        """None if the file is gone, or does not hold there what the index says."""
        try:
            record, data = fetch_record(capture, span, self._patience)
        except InputError as error:
            site.reason = str(error)
            return None
        self._count(len(data))
        self.digest.update(data)
        return record

    def _count(self, size: int) -> None:
        self._bytes += size
        self._attempt.report(bytes_read=self._bytes)
