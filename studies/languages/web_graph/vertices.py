"""Each vertex's host, domain, language and suffix, as numbers.

Names are taken in alphabetical order of their reversed labels, a round at a time, beside the directory in the same
order. Common Crawl numbers its vertices in that order, so few are held. In any other order, only memory suffers.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ingest.errors import MisfitPartsError
from ingest.formats.hosts.columns import as_mask, starts_of
from ingest.formats.language.codes import MIXED, UNKNOWN
from ingest.formats.web_graph.sorted_runs import halves, keys_of
from studies.builds.products import Batches
from studies.languages.limits import HOST_LANGUAGE_SHARE
from studies.languages.lists import ListedHost
from studies.languages.web_graph.ordered_keys import with_next_least

ROUND_HOSTS = 2**14  # at least

NO_HOST = -1
# The numbers of the languages that take no part in pairs. The last three are all `mul`.
OF_UNKNOWN, OF_MIXED, OF_PLATFORM, OF_ASSETS, FIRST_KNOWN = range(5)

_BEYOND_ALL = "~"
# What an edge needs of a vertex at one time lies side by side, since each look-up is a miss in the processor's cache.
_PLACE = np.dtype([("host", np.int32), ("domain", np.int32)])


class Vertices:
    """A host's number is the highest id of its `www.` twins, and a domain's is the highest id in it."""

    def __init__(self, size: int, platforms: Sequence[ListedHost], assets: Sequence[ListedHost]) -> None:
        self.places = np.zeros(size, _PLACE)
        self.labels = np.zeros(size, np.int32)  # by host: its language in the high 16 bits, and its suffix in the low
        self._is_listed = np.zeros(size, np.bool_)
        self._languages: dict[str, int] = defaultdict(count(FIRST_KNOWN).__next__, {MIXED: OF_MIXED})
        self._suffixes: dict[str, int] = defaultdict(count().__next__)
        self._lists = {OF_PLATFORM: _reversed(platforms), OF_ASSETS: _reversed(assets)}
        self._domains = _DomainNumbers(size)

    @property
    def languages(self) -> list[str]:
        return [UNKNOWN, MIXED, MIXED, MIXED, *(code for code in self._languages if code != MIXED)]

    @property
    def suffixes(self) -> list[str]:
        return list(self._suffixes)

    def read(self, blocks: Batches, votes: Batches) -> None:
        directory, low = _Directory(votes), ""
        for rows, bound in _rounds(self._with_hosts(blocks)):
            self._describe(rows, directory.below(bound), low, bound)
            low = bound
        if not self._is_listed.all():
            size, absent = len(self.places), self._is_listed.argmin()
            raise MisfitPartsError(
                f"The graph lists {size:,} vertices, but none with the id {absent}, so it is not whole."
            )
        for start in range(0, len(self.places), ROUND_HOSTS):
            places = self.places[start : start + ROUND_HOSTS]
            places["domain"] = self._domains.highest_ids[places["domain"]]
        del self._domains, self._is_listed

    def _with_hosts(self, blocks: Batches) -> Iterator[pa.RecordBatch]:
        """An id past the end means that a lower one is absent, which `read` reports."""
        for block in blocks:
            ids = block["id"].to_numpy()
            in_range, has_host = ids < len(self.places), as_mask(block["host"].is_valid())
            self._is_listed[ids[in_range]] = True
            self.places["host"][ids[in_range & ~has_host]] = NO_HOST
            if (is_wanted := in_range & has_host).any():
                yield block if is_wanted.all() else block.filter(is_wanted)

    def _describe(self, rows: pa.RecordBatch, votes: pa.RecordBatch, low: str, bound: str) -> None:
        ids, hosts = rows["id"].to_numpy(), rows["host"]
        coded = pa.concat_arrays([hosts, votes["host"]]).dictionary_encode()
        codes, voted = np.split(coded.indices.to_numpy(), [len(rows)])
        highest_ids = np.zeros(len(coded.dictionary), np.int32)
        np.maximum.at(highest_ids, codes, ids)
        self.places["host"][ids] = highest_ids[codes]
        domains = starts_of(hosts, rows["domain_length"].to_numpy())
        self.places["domain"][ids] = self._domains.number(domains, ids, bound)

        voted_for = _numbers(votes["language"], self._languages)
        languages = _judged(len(highest_ids), voted, voted_for, votes["pages"].to_numpy())[codes]
        for language, entries in self._lists.items():
            for name, with_subdomains in entries:
                if low < f"{name}/" and name < bound:  # "/" follows "."
                    languages[as_mask(pc.equal(hosts, name))] = language
                    if with_subdomains:
                        languages[as_mask(pc.starts_with(hosts, f"{name}."))] = language
        suffixes = starts_of(hosts, pc.find_substring(hosts, ".").to_numpy())
        self.labels[ids] = languages << 16 | _numbers(suffixes, self._suffixes)


class _DomainNumbers:
    """Numbers domains as they come. Only one whose name starts the next round's first can come again."""

    def __init__(self, most: int) -> None:
        self.highest_ids = np.zeros(most + 1, np.int32)  # by number
        self._count = 0
        self._open, self._open_numbers = pa.array([], pa.string()), np.zeros(0, np.int32)

    def number(self, domains: pa.StringArray, ids: NDArray[np.int32], bound: str) -> NDArray[np.int32]:
        coded = pa.concat_arrays([self._open, domains]).dictionary_encode()
        first, self._count = self._count, self._count + len(coded.dictionary) - len(self._open)
        numbers = np.append(self._open_numbers, np.arange(first, self._count, dtype=np.int32))
        of_rows: NDArray[np.int32] = numbers[coded.indices.to_numpy()[len(self._open) :]]
        np.maximum.at(self.highest_ids, of_rows, ids)
        is_open = as_mask(pc.is_in(coded.dictionary, pa.array([bound[: end + 1] for end in range(len(bound))])))
        self._open, self._open_numbers = coded.dictionary.filter(is_open), numbers[is_open]
        return of_rows


class _Directory:
    """Its votes, sorted by host."""

    def __init__(self, votes: Batches) -> None:
        self._votes = iter(votes)
        self._held = pa.record_batch(
            [[], [], []], pa.schema({"host": "string", "language": "string", "pages": "int64"})
        )

    def below(self, bound: str) -> pa.RecordBatch:
        taken = []
        while True:
            settled = pc.less(self._held["host"], bound).true_count
            taken.append(self._held[:settled])
            self._held = self._held[settled:]
            if len(self._held) or (following := next(self._votes, None)) is None:
                return pa.concat_batches(taken)
            self._held = following.cast(self._held.schema)


def _rounds(blocks: Iterable[pa.RecordBatch]) -> Iterator[tuple[pa.RecordBatch, str]]:
    """All the vertices below a name, and that name."""
    held: list[pa.RecordBatch] = []
    left_over = 0
    for block, least in with_next_least(blocks, "host"):
        held.append(block)
        if least is None or sum(map(len, held)) >= max(ROUND_HOSTS, 2 * left_over):
            rows, bound = pa.concat_batches(held), least or _BEYOND_ALL
            is_settled = pc.less(rows["host"], bound)
            held = [rows.filter(pc.invert(is_settled))]
            left_over = len(held[0])
            yield rows.filter(is_settled), bound


def _judged(
    host_count: int, hosts: NDArray[np.int32], languages: NDArray[np.int32], pages: NDArray[np.int64]
) -> NDArray[np.int32]:
    """Each host's language, by the votes of its pages."""
    candidates, places = np.unique(keys_of(hosts, languages), return_inverse=True)
    votes, (candidate_hosts, candidate_languages) = np.bincount(places, pages), halves(candidates)
    all_votes = np.bincount(hosts, pages, host_count)
    judged = np.where(all_votes > 0, OF_MIXED, OF_UNKNOWN).astype(np.int32)
    wins = 100 * votes >= HOST_LANGUAGE_SHARE * all_votes[candidate_hosts]
    judged[candidate_hosts[wins]] = candidate_languages[wins]
    return judged


def _numbers(texts: pa.StringArray, numbering: dict[str, int]) -> NDArray[np.int32]:
    coded = texts.dictionary_encode()
    numbers = np.array([numbering[text] for text in coded.dictionary.to_pylist()], np.int32)
    return numbers.take(np.asarray(coded.indices))


def _reversed(entries: Sequence[ListedHost]) -> list[tuple[str, bool]]:
    return [(".".join(reversed(entry.host.split("."))), entry.with_subdomains) for entry in entries]
