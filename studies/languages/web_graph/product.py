"""All the counts of a web graph, as the one product that `sql/web_graph/` takes apart."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ingest.formats.web_graph.sorted_runs import halves, keys_of
from ingest.recipes.relations import GRAPH_EDGES, GRAPH_VERTICES
from studies.builds.lists import Lists
from studies.builds.products import Batches, PythonProducts, Rows, WorkerProduct
from studies.languages.lists import ASSET_LIST, PLATFORM_LIST, hosts_on
from studies.languages.web_graph.edges import EdgeCount
from studies.languages.web_graph.ordered_keys import BEYOND_ALL, SLICE_KEYS, Backlog, distinct
from studies.languages.web_graph.top_hosts import Numbers
from studies.languages.web_graph.vertices import Vertices

_SCHEMA = pa.schema(
    {"kind": "string", "source": "string", "target": "string", "vertex": "int32", "count": "int64", "domains": "int64"}
)

PRODUCTS = PythonProducts()


@PRODUCTS.declare(
    WorkerProduct, _SCHEMA, "languages.graph_size", "languages.directory_votes", GRAPH_VERTICES, GRAPH_EDGES
)
def graph_tallies(
    lists: Lists, scratch: Path, size: Batches, votes: Batches, vertex_blocks: Batches, edge_blocks: Batches
) -> Rows:
    """A row is one count of a web graph. Its kind says what is counted, and so which columns it has."""
    (vertex_count,) = (number for batch in size for number in batch["vertices"].to_pylist())
    vertices = Vertices(vertex_count, hosts_on(PLATFORM_LIST, lists), hosts_on(ASSET_LIST, lists))
    vertices.read(vertex_blocks, votes)
    counted = EdgeCount(vertices)
    counted.read(edge_blocks, scratch)

    yield _rows("edges", count=[counted.edges])
    for kind, tally in {"language pair": counted.languages, "suffix pair": counted.suffixes}.items():
        pairs = np.flatnonzero(tally.links)
        yield _rows(kind, count=tally.links[pairs], domains=tally.domains[pairs], **_ends(tally.names, pairs))
    pairs = np.flatnonzero(counted.to_platforms)
    yield _rows("to platforms", count=counted.to_platforms[pairs], **_ends(vertices.suffixes, pairs))
    for kind, top in {"linking": counted.linking, "linked": counted.linked}.items():
        pairs, hosts, links = top.best()
        yield _rows(kind, count=links, vertex=hosts, **_ends(vertices.languages, pairs))
    yield from _sizes(vertices, counted.links_out)


def _sizes(vertices: Vertices, links_out: NDArray[np.bool_]) -> Iterator[pa.RecordBatch]:
    """The hosts of each language and suffix, and their domains that link out."""
    hosts, language_domains = np.zeros((2, len(vertices.languages)), np.int64)
    suffix_domains, backlog = np.zeros(len(vertices.suffixes), np.int64), Backlog()
    for start in range(0, len(links_out), SLICE_KEYS):
        part = slice(start, start + SLICE_KEYS)
        places, labels = vertices.places[part], vertices.labels[part]
        stands_for_host = places["host"] == np.arange(start, start + len(places))
        domains, languages = places["domain"][stands_for_host], labels[stands_for_host] >> 16
        np.add.at(hosts, languages, 1)
        np.add.at(suffix_domains, labels[links_out[part]] & 0xFFFF, 1)
        settled_below = part.stop if part.stop < len(links_out) else BEYOND_ALL
        for keys, _ in backlog.add(keys_of(domains, languages)[links_out[domains]], settled_below):
            np.add.at(language_domains, halves(distinct(keys))[1], 1)
    yield _rows("language", count=hosts, domains=language_domains, source=vertices.languages)
    yield _rows("suffix", domains=suffix_domains, source=vertices.suffixes)


def _ends(names: list[str], pairs: Numbers) -> dict[str, pa.StringArray]:
    sources, targets = (pa.array(names, pa.string()).take(ends) for ends in np.divmod(pairs, len(names)))
    return {"source": sources, "target": targets}


def _rows(kind: str, **columns: object) -> pa.RecordBatch:
    given = {name: pa.array(values, _SCHEMA.field(name).type) for name, values in columns.items()}
    size = len(next(iter(given.values())))
    given["kind"] = pa.repeat(kind, size)
    return pa.record_batch([given.get(field.name, pa.nulls(size, field.type)) for field in _SCHEMA], schema=_SCHEMA)
