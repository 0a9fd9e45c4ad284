"""The start of a release's file of domain ranks, as a table."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ingest.formats.archives.record import UnusableFileError
from ingest.formats.hosts.columns import reversed_labels, sites_of
from ingest.formats.web_graph.lines import parse_ranks

TOP = 1_000_000


def read_top(chunks: Iterable[bytes]) -> tuple[pa.Table, int]:
    """`domain`, `harmonic_rank` and `pagerank_rank`, the best first, and the number of lines. It reads no further."""
    batches, lines = [], 0
    for batch in parse_ranks(chunks):
        ranks = (top := batch.slice(0, TOP - lines))["harmonic_rank"].to_numpy()
        if len(misplaced := np.flatnonzero(ranks != np.arange(lines + 1, lines + len(top) + 1))):
            place = lines + misplaced[0] + 1
            raise UnusableFileError(f"is out of order: rank {ranks[misplaced[0]]:,} stands where {place:,} should")
        batches.append(_of_domains(top))
        if (lines := lines + len(top)) == TOP:
            break
    if not any(map(len, batches)):
        raise UnusableFileError("ranks no domain")
    table = pa.Table.from_batches(batches)
    # A release has had one domain twice. Codes are given in the order in which values first appear.
    codes = table["domain"].combine_chunks().dictionary_encode().indices.to_numpy()
    return table.filter(np.diff(np.maximum.accumulate(codes), prepend=-1) > 0), lines


def _of_domains(lines: pa.RecordBatch) -> pa.RecordBatch:
    """By another list of suffixes, a name may be a mere host, whose rank must not pass for its domain's."""
    names, domain_lengths = sites_of(lines["name"])
    ranks = lines.select(["harmonic_rank", "pagerank_rank"]).add_column(0, "domain", reversed_labels(names))
    return ranks.filter(pc.equal(pc.binary_length(names), domain_lengths))
