"""Where the whole graph's best domains stand in a sample."""

from typing import NamedTuple, Self

import numpy as np

from ingest.recipes.connections import Connection
from studies.graph.algorithms.digraph import FloatArray, Int32Array
from studies.graph.algorithms.ranking import ranks, top_vertices
from studies.graph.limits import COMPARED_DOMAINS

COMPARED = "compared_domains"  # the product

_IDS = f"""
    SELECT coalesce(domain_id, -1) AS id, is_asset FROM {COMPARED} LEFT JOIN domains USING (domain)
    ORDER BY {COMPARED}.pagerank_rank, domain
"""


class Leaders(NamedTuple):
    """By the build's numbers, with -1 for a domain that it lacks."""

    best: Int32Array  # in the whole graph's order
    assets: Int32Array

    @classmethod
    def load(cls, connection: Connection) -> Self:
        ids, is_asset = map(np.asarray, connection.execute(_IDS).fetchnumpy().values())
        return cls(ids[~is_asset], ids[is_asset])

    def places_in(self, site_ids: Int32Array, pagerank: FloatArray) -> list[tuple[int, int, int]]:
        """As a `Measurement` keeps them, from which a top list of any length can be compared."""
        kept = ~np.isin(site_ids, self.assets)
        # With fewer digits, values that differ only by the order of their sums are ties.
        site_ids, scores = site_ids[kept], pagerank[kept].astype(np.float32)
        found = np.flatnonzero(np.isin(self.best, site_ids))
        vertices = np.searchsorted(site_ids, self.best[found])
        own_places, own_top = np.zeros(len(site_ids), int), top_vertices(scores, COMPARED_DOMAINS)
        own_places[own_top] = np.arange(1, len(own_top) + 1)
        columns = (found + 1, own_places[vertices], ranks(scores[vertices]))
        return list(zip(*(column.tolist() for column in columns), strict=True))
