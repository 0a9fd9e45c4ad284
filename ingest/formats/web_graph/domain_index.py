"""A domain graph's three files as four tables, in which a domain and its links are found by reading a few blocks."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from ingest.formats.archives.record import UnusableFileError
from ingest.formats.hosts.columns import reversed_labels
from ingest.formats.web_graph.domain_numbers import BadGraphError, HeldLines, Numbers, number_vertices
from ingest.formats.web_graph.lines import DOMAIN_VERTICES, EDGES, parse, parse_ranks
from ingest.formats.web_graph.sorted_runs import Keys, keys_of, sorted_keys

DOMAINS, NAMES, LINKS_OUT, LINKS_IN = TABLES = "whole_domains", "whole_names", "whole_links_out", "whole_links_in"

# A look-up reads a whole block. A page reads one of links, and one of domains for each link that it shows.
DOMAIN_BLOCK_ROWS, LINK_BLOCK_ROWS = 2**14, 2**19

_WHOLE, _DELTAS = pa.int32(), "DELTA_BINARY_PACKED"
_VERTICES = pa.schema({"id": _WHOLE, "name": pa.string()})
_RANKS = pa.schema({"name": pa.string(), "harmonic_rank": _WHOLE, "pagerank_rank": _WHOLE, "pagerank": pa.float64()})
_DEGREES = ["in_degree", "in_degree_rank", "out_degree", "out_degree_rank"]
# Each table's columns, with their types and encodings. Those with none get a dictionary.
_DOMAIN_COLUMNS = {
    "id": (_WHOLE, _DELTAS),
    "domain": (pa.string(), "DELTA_LENGTH_BYTE_ARRAY"),
    "harmonic_rank": (_WHOLE, _DELTAS),
    "pagerank_rank": (_WHOLE, _DELTAS),
    "pagerank": (pa.float64(), "PLAIN"),
    **dict.fromkeys(_DEGREES, (_WHOLE, "")),
}
_NAME_COLUMNS = {"name": (pa.string(), "DELTA_BYTE_ARRAY"), "id": (_WHOLE, _DELTAS)}
_LINK_COLUMNS = dict.fromkeys(["id", "other"], (_WHOLE, _DELTAS))

_WORK_OF_A_DOMAIN = 4  # in links
_NO_VERTEX = -1
Ints = NDArray[np.int32]


class Stated(NamedTuple):
    """What the publisher says that a graph has, if anything."""

    vertices: int | None
    edges: int | None


class DomainIndex:
    """Writes TABLE.parquet into the folder, for each of the `TABLES`.

    `report` is told how much of the `work` was done since its last call, and raises if that is to stop.
    """

    def __init__(
        self, files: Mapping[str, Iterable[bytes]], stated: Stated, folder: Path, report: Callable[[int], None]
    ) -> None:
        self._files, self._stated, self._folder, self._report = files, stated, folder, report

    @staticmethod
    def work(domains: float, links: float) -> float:
        """Each domain is read twice and written twice. Each link is read once and written twice."""
        return 4 * _WORK_OF_A_DOMAIN * domains + 3 * links

    def write(self) -> None:
        read_vertices = self._read("vertices", partial(parse, lines=DOMAIN_VERTICES), self._stated.vertices)
        vertices = HeldLines(read_vertices, _VERTICES, self._folder / "vertices")
        ranks = HeldLines(_in_order(self._read("ranks", parse_ranks, None)), _RANKS, self._folder / "ranks")
        numbers = number_vertices(vertices, ranks, self._folder / "hashes")
        by_id, repeated_ranks = self._write_names(vertices, numbers), numbers.repeated_ranks
        vertices.discard()
        del numbers

        links = sorted_keys(self._numbered_edges(by_id), self._folder / "by-source")
        del by_id
        out_degrees, in_degrees = np.zeros((2, ranks.count), np.int32)
        turned = (keys_of(others, ids) for ids, others in self._write_links(LINKS_OUT, links, out_degrees))
        for _ in self._write_links(LINKS_IN, sorted_keys(turned, self._folder / "by-target"), in_degrees):
            pass
        self._write_domains(ranks, repeated_ranks, in_degrees, out_degrees)
        ranks.discard()

    def _read(
        self, file: str, parser: Callable[[Iterable[bytes]], Iterator[pa.RecordBatch]], stated: int | None
    ) -> Iterator[pa.RecordBatch]:
        count = 0
        try:
            for batch in parser(self._files[file]):
                count += len(batch)
                self._report(len(batch) * (1 if file == "edges" else _WORK_OF_A_DOMAIN))
                yield batch
        except UnusableFileError as error:
            raise BadGraphError(f"{file} {error}", file) from None
        if count < (stated or 1):
            lack = f"holds {count:,} of the {stated:,} that Common Crawl states" if stated else "is empty"
            raise BadGraphError(f"{file} {lack}", file)

    def _write_names(self, vertices: HeldLines, numbers: Numbers) -> Ints:
        """Returns each id's number. Names that are out of order only make their block one that more look-ups read."""
        by_id = np.full(vertices.count + 1, _NO_VERTEX, np.int32)  # the last stands for all higher ids
        with self._writing(NAMES, _NAME_COLUMNS, DOMAIN_BLOCK_ROWS, ["name"]) as table:
            for lines, batch in vertices:
                ids, own = np.minimum(batch["id"].to_numpy(), vertices.count), numbers.of_vertices[lines]
                before, by_id[ids] = by_id[ids], own
                is_taken = (ids < vertices.count) & ((by_id[ids] != own) | ((before != own) & (before != _NO_VERTEX)))
                if is_taken.any():
                    raise BadGraphError(f"vertices gives the id {ids[is_taken][0]} to two domains", "vertices")
                table.add([batch["name"], own])
                self._report(len(batch) * _WORK_OF_A_DOMAIN)
        if by_id[-1] != _NO_VERTEX:
            raise BadGraphError(f"vertices lacks the id {by_id.argmin()}", "vertices")
        return by_id

    def _numbered_edges(self, by_id: Ints) -> Iterator[Keys]:
        for batch in self._read("edges", partial(parse, lines=EDGES), self._stated.edges):
            ends = [by_id.take(ids.to_numpy(), mode="clip") for ids in batch.columns]
            for ids, numbers in zip(batch.columns, ends, strict=True):
                if numbers.min(initial=0) == _NO_VERTEX:
                    lack = f"edges names the id {ids[numbers.argmin()]}, which no vertex has"
                    raise BadGraphError(lack, "edges", "vertices")
            yield keys_of(*ends)

    def _write_links(self, name: str, links: Iterable[Keys], degrees: Ints) -> Iterator[tuple[Ints, Ints]]:
        """Counts them, and hands them on. A repeated vertex can repeat a link, or make one from a domain to itself."""
        with self._writing(name, _LINK_COLUMNS, LINK_BLOCK_ROWS, ["id", "other"], compression="none") as table:
            for keys in links:
                ids, others = (keys >> 32).astype(np.int32), keys.astype(np.int32)
                is_kept = ids != others
                is_kept[1:] &= keys[1:] != keys[:-1]
                if not is_kept.all():
                    ids, others = ids[is_kept], others[is_kept]
                np.add.at(degrees, ids, np.int32(1))
                table.add([ids, others])
                self._report(len(keys))
                yield ids, others

    def _write_domains(self, ranks: HeldLines, repeated: NDArray[np.intp], *degrees: Ints) -> None:
        places = [_places_by_degree(one) for one in degrees]
        with self._writing(DOMAINS, _DOMAIN_COLUMNS, DOMAIN_BLOCK_ROWS, ["id", "pagerank_rank", "in_degree"]) as table:
            for lines, batch in ranks:
                ids = np.arange(lines.start, lines.stop, dtype=np.int32)
                if len(repeated):
                    ids, batch = ids[is_first := ~np.isin(ids, repeated)], batch.filter(is_first)
                counted = [(one[ids], place[one[ids]]) for one, place in zip(degrees, places, strict=True)]
                table.add([ids, reversed_labels(batch["name"]), *batch.columns[1:], *counted[0], *counted[1]])
                self._report(len(batch) * _WORK_OF_A_DOMAIN)

    def _writing(
        self, name: str, columns: Mapping[str, Any], block_rows: int, sought: list[str], compression: str = "zstd"
    ) -> "_Blocks":
        writer = pq.ParquetWriter(
            self._folder / f"{name}.parquet",
            pa.schema(pa.field(column, kind, nullable=False) for column, (kind, _) in columns.items()),
            use_dictionary=[column for column, (_, encoding) in columns.items() if not encoding],
            column_encoding={column: encoding for column, (_, encoding) in columns.items() if encoding},
            write_statistics=sought,
            compression=compression,
            write_batch_size=DOMAIN_BLOCK_ROWS,
        )
        return _Blocks(writer, block_rows)


class _Blocks:
    """Writes rows in blocks of one size, however many come at a time."""

    def __init__(self, writer: pq.ParquetWriter, rows: int) -> None:
        self._writer, self._rows, self._held = writer, rows, writer.schema.empty_table()

    def __enter__(self) -> "_Blocks":
        return self

    def add(self, columns: list[Any]) -> None:
        rows = pa.concat_tables([self._held, pa.table(columns, schema=self._writer.schema)])
        if whole := len(rows) - len(rows) % self._rows:
            self._writer.write_table(rows[:whole], self._rows)
        self._held = rows[whole:]

    def __exit__(self, *error: object) -> None:
        with self._writer:
            if len(self._held):
                self._writer.write_table(self._held)


def _in_order(ranks: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    last = 0
    for batch in ranks:
        places = np.append(last, batch["harmonic_rank"].to_numpy())
        if len(falls := np.flatnonzero(np.diff(places) < 0)):
            raise BadGraphError(f"ranks is not in order: {places[falls[0] + 1]} follows {places[falls[0]]}", "ranks")
        last = places[-1]
        yield batch


def _places_by_degree(degrees: Ints) -> Ints:
    """The place of a domain with each degree. Equal ones share the better place."""
    counts = np.zeros(degrees.max() + 1, np.int32)
    np.add.at(counts, degrees, np.int32(1))
    return np.asarray(1 + len(degrees) - np.cumsum(counts), np.int32)
