"""The domains of a crawl that have a matching page: from its directory, or from a short stretch of its CDX files."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator
from itertools import islice, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ingest import storage
from ingest.commoncrawl.catalogue import draw_sample
from ingest.formats.cdx import BlockList
from ingest.formats.criteria import Criteria
from ingest.formats.hosts.columns import reversed_labels, sites_of, starts_of
from ingest.formats.hosts.urls import site_of_host
from ingest.formats.page import Site
from ingest.formats.site_lists import site_among
from ingest.kinds.sites.cdx_index import LONGEST_REQUEST, fetch_captures, is_wanted
from ingest.models import Directory
from ingest.network.patience import Patience

Check = Callable[[], None]  # raises if the job is to stop

MAX_SCANNED_BLOCKS = 2000  # about half the bytes of a directory


def draw_domains(groups: Iterable[Iterable[str]], most: int, seed: int) -> tuple[list[str], int]:
    """The draw, in its order, and the number of domains. A crawl's would not all fit in memory as strings."""
    drawn: list[str] = []
    hashes = [np.empty(0, np.int64)]
    for domains in map(set, groups):
        drawn = draw_sample(list(domains.union(drawn)), most, seed)
        hashes.append(np.fromiter(map(hash, domains), np.int64))
    return drawn, len(np.unique(np.concatenate(hashes)))


def sites_in_directory(directory: Directory, criteria: Criteria, check: Check) -> Iterator[list[str]]:
    return (rows["site"].unique().to_pylist() for rows in _matching_hosts(directory, criteria, criteria.domains, check))


def fullest_hosts(directory: Directory, criteria: Criteria, sites: list[str], check: Check) -> dict[str, str]:
    """For each site, its host with the most matching pages: where to look, if the site is large."""
    pages: Counter[tuple[str, str]] = Counter()
    for rows in _matching_hosts(directory, criteria, sites, check):
        for row in rows.to_pylist():
            pages[row["site"], row["host"]] += row["pages"]
    return dict(sorted(pages, key=lambda site: (pages[site], site)))


def _matching_hosts(directory: Directory, criteria: Criteria, sites: list[str], check: Check) -> Iterator[pa.Table]:
    """Each with its `site`, which is one of the `sites` if there are any."""
    domains, listed = pa.array({one.domain for one in map(site_of_host, sites) if one}), set(criteria.domains)
    for part in directory.parts.order_by("pk"):
        check()
        with storage.filesystem().open(storage.address(part.file)) as file:
            rows = pq.read_table(file)
        if not (rows := rows.filter(criteria.matches(rows))):
            continue
        places = sites_of(reversed_labels(rows["host"].combine_chunks()))
        rows = rows.append_column("site", reversed_labels(starts_of(places.hosts, places.domain_lengths)))
        rows = rows.filter(pc.is_in(rows["site"], domains) if sites else pc.not_equal(rows["site"], ""))
        if listed:
            entries = [site_among(one, listed) for one in map(Site, rows["host"].to_pylist(), rows["site"].to_pylist())]
            rows = rows.drop_columns("site").append_column("site", pa.array(entries, pa.string()))
            rows = rows.filter(pc.is_in(rows["site"], pa.array(sites)))
        yield rows


def enclosing_sites(entries: Iterable[str], listed: Container[str]) -> dict[str, str]:
    """For the entries that lie below a listed site, the nearest such site."""
    below = (one for one in map(site_of_host, entries) if one and one.host != one.domain)
    above = {one.host: site_among(Site(one.host.partition(".")[2], one.domain), listed) for one in below}
    return {entry: site for entry, site in above.items() if site in listed}


def blocks_to_scan(blocks: BlockList, suffix: str) -> list[int] | None:
    """None if they are too many. A block that lies within one domain can name no other, so it is left out."""
    holding = blocks.holding(suffix)

    def is_within_one_domain(block: int) -> bool:
        domain = blocks.first_domain(block) if holding.start < block < holding[-1] else None
        return domain is not None and domain == blocks.first_domain(block + 1)

    found = list(islice((block for block in holding if not is_within_one_domain(block)), MAX_SCANNED_BLOCKS + 1))
    return found if len(found) <= MAX_SCANNED_BLOCKS else None


def domains_in_blocks(
    index_location: str, blocks: BlockList, scanned: list[int], criteria: Criteria, patience: Patience
) -> set[str]:
    """A domain that fills a whole block is taken to have a page."""
    captures = fetch_captures(index_location, blocks.spans(scanned, LONGEST_REQUEST), criteria.suffix, patience)
    after_gaps = (after for before, after in pairwise(scanned) if after > before + 1)
    large = filter(None, map(blocks.first_domain, after_gaps))
    return {capture.site.domain for capture in captures if is_wanted(capture, criteria)}.union(large)
