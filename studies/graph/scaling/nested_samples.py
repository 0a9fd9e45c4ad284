"""Which shards each sample of a run holds, and the nested samples of one repeat, loaded once."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ingest.recipes.connections import Connection
from studies.builds.runs import Run
from studies.graph.algorithms.digraph import Digraph, Int32Array

MAX_SIZES = 32  # one bit each
SAMPLED_PRODUCTS = ("shards", "hosts", "shard_hosts", "shard_links")
WHOLE_SHARDS = "SELECT shard FROM shards WHERE shard NOT NULL AND state = 'done' ORDER BY shard"

Bands = NDArray[np.uint32]

_VERTEX_OF_HOST = {"host": "host_id", "domain": "domain_id"}


@dataclass(frozen=True)
class Sample:
    graph: Digraph
    site_ids: Int32Array  # the build's number for each vertex, ascending
    figures: dict[str, float | None]  # those that the graph does not tell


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
        graph = Digraph(len(site_ids), vertex_of[self.sources[edges]], vertex_of[self.targets[edges]])
        figures = {
            "crawled": int(np.count_nonzero(self.crawled_bands & so_far)),
            "new_vertex_share": _new_share(self.vertex_bands, band),
            "new_edge_share": _new_share(self.edge_bands, band),
        }
        return Sample(graph, site_ids, figures)


def draw_order(count: int, seed: int, repeat: int) -> list[int]:
    """The order in which a repeat takes shards, as positions in their sorted names.

    The sample of any size is a prefix. The order comes from a hash, because neither `random` nor NumPy
    promises the same shuffle in its next version.
    """

    def lot(position: int) -> bytes:
        return hashlib.sha256(f"{seed}:{repeat}:{position}".encode()).digest()

    return sorted(range(count), key=lot)


def drawn_shards(whole: Sequence[int], run: Run, repeat: int) -> list[int]:
    """Those of a repeat's largest sample, of which each smaller one is a prefix. `whole` are from `WHOLE_SHARDS`."""
    return [whole[position] for position in draw_order(len(whole), run.seed, repeat)[: run.sizes[-1]]]


def load_samples(connection: Connection, run: Run, repeat: int) -> NestedSamples:
    bit_of_shard = _bit_of_each_shard(connection, run, repeat)
    vertex = _VERTEX_OF_HOST[run.level]
    hosts = connection.execute(f"SELECT host_id, {vertex} AS vertex FROM hosts").fetchnumpy()
    vertex_of_host = np.empty(len(hosts["vertex"]), dtype=np.int32)
    vertex_of_host[np.asarray(hosts["host_id"])] = hosts["vertex"]

    crawled_bands = np.zeros(vertex_of_host.max(initial=-1) + 1, dtype=np.uint32)
    for rows in connection.sql("SELECT host_id, shards FROM shard_hosts").to_arrow_reader():
        np.bitwise_or.at(crawled_bands, vertex_of_host[rows["host_id"]], _bands(rows["shards"], bit_of_shard))

    sources, targets, edge_bands = _edges(connection, vertex_of_host, bit_of_shard)
    vertex_bands = crawled_bands.copy()
    np.bitwise_or.at(vertex_bands, sources, edge_bands)
    np.bitwise_or.at(vertex_bands, targets, edge_bands)
    return NestedSamples(sources, targets, edge_bands, vertex_bands, crawled_bands)


def _bit_of_each_shard(connection: Connection, run: Run, repeat: int) -> Bands:
    """The bit of the size that adds each shard, or 0 for a shard that no sample holds."""
    order = drawn_shards([shard for (shard,) in connection.execute(WHOLE_SHARDS).fetchall()], run, repeat)
    ((count,),) = connection.execute("SELECT count(shard) FROM shards").fetchall()
    bits = np.zeros(count, dtype=np.uint32)
    for band, (start, stop) in enumerate(pairwise([0, *run.sizes])):
        bits[order[start:stop]] = 2**band
    return bits


def _bands(shard_lists: pa.ListArray, bit_of_shard: Bands) -> Bands:
    starts = shard_lists.offsets.to_numpy()[:-1]
    return np.bitwise_or.reduceat(bit_of_shard[shard_lists.flatten()], starts - starts[0])


def _edges(
    connection: Connection, vertex_of_host: Int32Array, bit_of_shard: Bands
) -> tuple[Int32Array, Int32Array, Bands]:
    """The distinct edges of the largest sample. Links are read in batches, and only those drawn are kept."""
    keys, bands = [np.empty(0, dtype=np.int64)], [np.empty(0, dtype=np.uint32)]
    for rows in connection.sql("SELECT source_id, target_id, shards FROM shard_links").to_arrow_reader():
        sources, targets = vertex_of_host[rows["source_id"]], vertex_of_host[rows["target_id"]]
        link_bands = _bands(rows["shards"], bit_of_shard)
        drawn = (link_bands != 0) & (sources != targets)
        keys.append(sources[drawn].astype(np.int64) << 32 | targets[drawn])
        bands.append(link_bands[drawn])
    edges, edge_bands = _merge_equal(np.concatenate(keys), np.concatenate(bands))
    return (edges >> 32).astype(np.int32), (edges & 0xFFFFFFFF).astype(np.int32), edge_bands


def _merge_equal(keys: NDArray[np.int64], bands: Bands) -> tuple[NDArray[np.int64], Bands]:
    order = np.argsort(keys)
    keys = keys[order]
    firsts = np.flatnonzero(np.diff(keys, prepend=-1))
    return keys[firsts], np.bitwise_or.reduceat(bands[order], firsts)


def _new_share(bands: Bands, band: int) -> float | None:
    """Of what the files added since the previous size hold, the percentage that no earlier file had."""
    added = bands[(bands & np.uint32(2**band)) != 0]
    if band == 0 or not len(added):
        return None
    return 100 * int(np.count_nonzero((added & np.uint32(2**band - 1)) == 0)) / len(added)
