"""A domain graph in Common Crawl's three files, of any size, shaped like the published statistics."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from isal import igzip
from pyarrow import csv

RELEASE, CRAWLS = "cc-main-2025-aug-sep-oct", ["CC-MAIN-2025-33", "CC-MAIN-2025-38", "CC-MAIN-2025-43"]

_SUFFIXES = {"br.com": 3, "cn": 4, "com": 46, "cy": 0.02, "de": 8, "fr": 3, "jp": 2, "net": 6, "nl": 4, "org": 6}
_SUFFIXES |= {"ru": 5, "uk.co": 5, "xyz": 8}
_LINKING = 1 / 3  # of the domains. Nearly half of those link to the best ranked one.
_DOMAINS_AT_A_TIME = 2**15
_TABS = csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none", batch_size=2**14)
_RANKS_HEADER = b"#harmonicc_pos\t#harmonicc_val\t#pr_pos\t#pr_val\t#host_rev\t#n_hosts\n"


@dataclass(frozen=True)
class SyntheticDomains:
    folder: Path
    domains: int
    links: int  # about

    def file(self, kind):
        return self.folder / f"projects/hyperlinkgraph/{RELEASE}/domain/{RELEASE}-domain-{kind}.txt.gz"

    def write(self):
        self.file("edges").parent.mkdir(parents=True)
        random = np.random.default_rng(1)
        id_by_place = random.permutation(np.arange(self.domains, dtype=np.int32))
        names = _Names(self.domains, random)
        self._write("vertices", ([ids, names.of(ids), ids % 7 // 5 + 1] for ids in self._ranges()))
        self._write("ranks", (self._ranks(one, names.of(id_by_place[one]), random) for one in self._ranges()))
        edges = self._write("edges", self._edges(id_by_place, random))
        listed = {"id": RELEASE, "crawls": CRAWLS, "stats": {"domain": {"nodes": self.domains, "arcs": edges}}}
        (self.folder / "graphinfo.json").write_text(json.dumps([listed]))

    def _ranges(self):
        starts = range(0, self.domains, _DOMAINS_AT_A_TIME)
        return (np.arange(start, min(start + _DOMAINS_AT_A_TIME, self.domains)) for start in starts)

    def _write(self, kind, pieces):
        rows = 0
        with igzip.open(self.file(kind), "wb", compresslevel=1) as file:
            file.write(_RANKS_HEADER * (kind == "ranks"))
            for columns in pieces:
                csv.write_csv(pa.table(columns, list("abcdef"[: len(columns)])), text := pa.BufferOutputStream(), _TABS)
                file.write(text.getvalue())
                rows += len(columns[0])
        return rows

    def _ranks(self, places, names, random):
        """A place by PageRank lies within a factor of two of the harmonic one."""
        by_pagerank = np.maximum(1, (places + 1) * 2 ** random.uniform(-1, 1, len(places))).astype(np.int64)
        centrality = (3e7 / (1 + places) ** 0.06).astype(np.float32)
        return [places + 1, centrality, by_pagerank, 0.016 / by_pagerank**0.85, names, places % 7 // 5 + 1]

    def _edges(self, id_by_place, random):
        for ids in self._ranges():
            linking = ids[random.random(len(ids)) < _LINKING]
            weights = random.lognormal(0, 1.7, len(linking))
            degrees = (weights * (1.03 * self.links / self.domains * len(ids) / weights.sum()) + 0.5).astype(int)
            sources = np.repeat(linking, degrees)
            # In-degrees fall as the place to the power of -0.85.
            places = (1 + random.random(len(sources)) * (self.domains**0.15 - 1)) ** (1 / 0.15) - 1
            hub = linking[random.random(len(linking)) < 0.34] << 32 | id_by_place[0]
            keys = np.sort(np.concatenate([sources << 32 | id_by_place[places.astype(np.int32)], hub]))
            keys = keys[np.diff(keys, prepend=-1) > 0]
            sources, targets = keys >> 32, keys & 0xFFFFFFFF
            yield [sources[sources != targets], targets[sources != targets]]


class _Names:
    """Reversed, and in alphabetical order by id: a suffix, and two made-up words."""

    def __init__(self, domains, random):
        syllables = [first + second for first in "bcdfghklmnprstvwz" for second in "aeiou"]
        self._starts = self._words(syllables, 3, 2**18, random)
        self._ends = self._words(["", *syllables], 4, 2**15, random)
        self._each = -(-domains // len(self._starts))
        self._bounds = np.cumsum(list(_SUFFIXES.values())) / sum(_SUFFIXES.values()) * domains
        self._suffixes = pa.array([f"{suffix}." for suffix in _SUFFIXES])

    @staticmethod
    def _words(syllables, length, count, random):
        return pa.array(sorted(set(map("".join, random.choice(syllables, (count, length)).tolist()))))

    def of(self, ids):
        start, within = np.divmod(ids.astype(np.int64), self._each)
        step = len(self._ends) // self._each
        end = within * step + (ids.astype(np.int64) * 2654435761 >> 13) % step
        suffixes = self._suffixes.take(np.searchsorted(self._bounds, ids))
        return pc.binary_join_element_wise(suffixes, self._starts.take(start), self._ends.take(end), "")
