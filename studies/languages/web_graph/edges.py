"""One pass over the edges by their linking host, and a shorter one by their linked host."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ingest.errors import MisfitPartsError
from ingest.formats.web_graph.sorted_runs import KEY, Keys, blocks_by_least, halves, keys_of, write_keys
from studies.builds.products import Batches
from studies.languages.web_graph.ordered_keys import (
    BEYOND_ALL,
    Backlog,
    distinct,
    distinct_pieces,
    key_blocks,
    merged_totals,
    totals,
)
from studies.languages.web_graph.top_hosts import Numbers, TopHosts
from studies.languages.web_graph.vertices import FIRST_KNOWN, NO_HOST, OF_ASSETS, OF_PLATFORM, Vertices


class PairTally:
    """Links and linking domains. A pair's number is its source times the number of names, plus its target."""

    def __init__(self, names: list[str]) -> None:
        self.names = names
        self.links, self.domains = np.zeros((2, len(names) ** 2), np.int64)
        self._linking_domains = Backlog()

    def pair(self, sources: NDArray[np.integer], targets: NDArray[np.integer]) -> Numbers:
        return sources.astype(np.int64) * len(self.names) + targets

    def add(self, pairs: Numbers, domains: NDArray[np.int32], links: Numbers, settled_below: int) -> None:
        np.add.at(self.links, pairs, links)
        for keys, _ in self._linking_domains.add(keys_of(domains, pairs), settled_below):
            np.add.at(self.domains, halves(distinct(keys))[1], 1)


class EdgeCount:
    def __init__(self, vertices: Vertices) -> None:
        self._vertices = vertices
        self.edges = 0
        self.languages, self.suffixes = PairTally(vertices.languages), PairTally(vertices.suffixes)
        self.to_platforms = np.zeros_like(self.suffixes.links)
        self.linking, self.linked = (TopHosts(len(self.languages.links)) for _ in range(2))
        self.links_out = np.zeros(len(vertices.places), np.bool_)  # by domain

    def read(self, blocks: Batches, scratch: Path) -> None:
        by_target = scratch / "by-target.parquet"
        write_keys((keys for links in self._host_links(blocks) for keys in self._count(*links)), by_target)
        backlog = Backlog()
        for block, settled_below in key_blocks(blocks_by_least([str(by_target)], KEY)):
            for keys, _ in backlog.add(block, settled_below):
                keys, links = totals(keys)
                targets, source_languages = halves(keys)
                pairs = self.languages.pair(source_languages, self._vertices.labels[targets] >> 16)
                self.linked.add(pairs, targets, links)
        by_target.unlink()

    def _host_links(self, blocks: Batches) -> Iterator[tuple[Keys, int]]:
        """The links between hosts of two domains, by source, with the id below which all have come."""
        places, backlog = self._vertices.places, Backlog()
        for block, settled_below in key_blocks(blocks):
            self.edges += len(block)
            ids = halves(block)
            if (highest := max(one.max() for one in ids)) >= len(places):
                raise MisfitPartsError(f"An edge of the graph names the id {highest}, which no vertex has.")
            source, target = (places.take(one) for one in ids)
            # A key with no host at either end is negative. A host's number is no lower than its id, so order holds.
            keys = keys_of(source["host"], target["host"])
            keys = keys[(source["domain"] != target["domain"]) & (keys > NO_HOST)]
            for ordered, limit in backlog.add(keys, settled_below):
                if len(ordered) or limit == BEYOND_ALL:
                    yield ordered, limit

    def _count(self, links: Keys, settled_below: int) -> Iterator[Keys]:
        """Yields a key for each link that is part of a language pair: its target, and its source's language."""
        labels, counted = self._vertices.labels, []
        for piece in distinct_pieces(links):
            sources, targets = halves(piece)
            target_labels = labels.take(targets)
            source_languages = labels.take(sources) >> 16
            takes_part = (source_languages >= FIRST_KNOWN) & (target_labels >= FIRST_KNOWN << 16)
            yield keys_of(targets, source_languages)[takes_part]
            # From here on, a host's links to hosts of one language and suffix are one item.
            (groups := keys_of(sources, target_labels)).sort()
            counted.append(totals(groups))
        groups, sizes = merged_totals(counted)
        self._count_languages(*totals(groups >> 16, sizes), settled_below)
        self._count_suffixes(groups, sizes, settled_below)

    def _count_languages(self, groups: Keys, links: Numbers, settled_below: int) -> None:
        hosts, targets = groups >> 16, groups & 0xFFFF
        sources, domains = self._vertices.labels.take(hosts) >> 16, self._vertices.places["domain"][hosts]
        pairs = self.languages.pair(sources, targets)
        self.languages.add(pairs, domains, links, settled_below)
        self.links_out[domains] = True
        takes_part = np.flatnonzero((sources >= FIRST_KNOWN) & (targets >= FIRST_KNOWN))
        self.linking.add(pairs[takes_part], hosts[takes_part], links[takes_part])

    def _count_suffixes(self, groups: Keys, links: Numbers, settled_below: int) -> None:
        hosts, targets = halves(groups)
        sources = self._vertices.labels.take(hosts)
        kept = np.flatnonzero((sources >> 16 != OF_ASSETS) & (targets >> 16 != OF_ASSETS))
        hosts, sources, targets, links = hosts[kept], sources[kept], targets[kept], links[kept]
        pairs = self.suffixes.pair(sources & 0xFFFF, targets & 0xFFFF)
        self.suffixes.add(pairs, self._vertices.places["domain"][hosts], links, settled_below)
        to_platform = np.flatnonzero(targets >> 16 == OF_PLATFORM)
        np.add.at(self.to_platforms, pairs[to_platform], links[to_platform])
