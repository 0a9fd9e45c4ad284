"""The nested samples of one repeat of a study, loaded once."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from studies.engine import Connection
from studies.graph.digraph import Digraph, Int32Array
from studies.graph.sampling import draw_order
from studies.models import Study

MAX_SIZES = 32  # one bit each

Bands = NDArray[np.uint32]

_VERTEX_OF_HOST = {Study.Level.HOST: "host_id", Study.Level.DOMAIN: "domain_id"}


@dataclass(frozen=True)
class Sample:
    graph: Digraph
    site_ids: Int32Array  # the index's number for each vertex, ascending
    crawled: int
    # Of what the files added since the previous size hold, the percentage that no earlier file had.
    new_vertex_share: float | None
    new_edge_share: float | None


@dataclass(frozen=True)
class NestedSamples:
    """Bit i of a `bands` value says that the files which size i adds hold that edge or vertex."""

    sources: Int32Array
    targets: Int32Array
    edge_bands: Bands
    vertex_bands: Bands
    crawled_bands: Bands

    def sample(self, band: int) -> Sample:
        so_far = np.uint32(2 ** (band + 1) - 1)
        present = (self.vertex_bands & so_far) != 0
        vertex_of = np.cumsum(present, dtype=np.int32) - 1
        edges = (self.edge_bands & so_far) != 0
        site_ids = np.flatnonzero(present).astype(np.int32)
        return Sample(
            Digraph(len(site_ids), vertex_of[self.sources[edges]], vertex_of[self.targets[edges]]),
            site_ids,
            crawled=int(np.count_nonzero(self.crawled_bands & so_far)),
            new_vertex_share=_new_share(self.vertex_bands, band),
            new_edge_share=_new_share(self.edge_bands, band),
        )


def load_samples(connection: Connection, study: Study, repeat: int) -> NestedSamples:
    whole = [
        shard for (shard,) in connection.execute("SELECT shard FROM shards WHERE state = 'done' ORDER BY 1").fetchall()
    ]
    order = [whole[position] for position in draw_order(len(whole), study.seed, repeat)]
    bits = [2**band for band, (start, stop) in enumerate(pairwise([0, *study.size_list])) for _ in range(start, stop)]
    connection.register("drawn", pa.table({"shard": order[: len(bits)], "bit": pa.array(bits, pa.uint32())}))

    vertex = _VERTEX_OF_HOST[Study.Level(study.level)]
    edges = connection.execute(
        f"""
        SELECT s.{vertex} AS source, t.{vertex} AS target, bit_or(bit) AS bands
        FROM shard_links JOIN drawn USING (shard)
        JOIN hosts s ON s.host_id = source_id JOIN hosts t ON t.host_id = target_id
        WHERE s.{vertex} <> t.{vertex} GROUP BY ALL
        """
    ).fetchnumpy()
    crawled = connection.execute(
        f"""
        SELECT {vertex} AS vertex, bit_or(bit) AS bands
        FROM shard_hosts JOIN drawn USING (shard) JOIN hosts USING (host_id) GROUP BY ALL
        """
    ).fetchnumpy()
    site_count = connection.execute(f"SELECT coalesce(max({vertex}) + 1, 0) FROM hosts").fetchall()[0][0]

    sources, targets, edge_bands = (np.asarray(edges[name]) for name in ("source", "target", "bands"))
    crawled_bands = np.zeros(site_count, dtype=np.uint32)
    crawled_bands[np.asarray(crawled["vertex"])] = crawled["bands"]
    vertex_bands = crawled_bands.copy()
    np.bitwise_or.at(vertex_bands, sources, edge_bands)
    np.bitwise_or.at(vertex_bands, targets, edge_bands)
    return NestedSamples(sources, targets, edge_bands, vertex_bands, crawled_bands)


def site_names(connection: Connection, level: str, site_ids: list[int]) -> dict[int, str]:
    vertex = _VERTEX_OF_HOST[Study.Level(level)]
    name = vertex.removesuffix("_id")
    query = f"SELECT DISTINCT {vertex}, {name} FROM hosts WHERE {vertex} IN (SELECT unnest($ids::INTEGER[]))"
    return dict(connection.execute(query, {"ids": site_ids}).fetchall())


def _new_share(bands: Bands, band: int) -> float | None:
    added = bands[(bands & np.uint32(2**band)) != 0]
    if band == 0 or not len(added):
        return None
    return 100 * int(np.count_nonzero((added & np.uint32(2**band - 1)) == 0)) / len(added)
