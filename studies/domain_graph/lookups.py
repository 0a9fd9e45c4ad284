"""Finding a domain, and the domains at the other end of its links."""

import hashlib
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import chain, islice, takewhile
from typing import TypeVar, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from django.core.cache import cache
from numpy.typing import NDArray

from ingest.formats.hosts.urls import parse_url, site_of_typed
from studies.builds.reader import OpenBuild
from studies.domain_graph.blocks import Blocks
from studies.tables.declaration import Query, Row

FIRST_ROWS = 51  # a table's first page, and one to show that more follow
FEW = 1000  # for more domains than this, a scan of all names is no slower than looking each up
_NAME_BLOCKS_A_READ = 2  # whose ids are read in the time of one block of domains

NEIGHBOUR = pa.schema({"id": pa.int32(), "domain": pa.string(), "harmonic_rank": pa.int32()})

T = TypeVar("T")
Ids = NDArray[np.int32]


def find_domain(build: OpenBuild, name: str) -> Row | None:
    """Its row of `whole_domains`."""

    def find() -> list[Row]:
        return Blocks(build, "whole_domains", "id").rows(list(_ids_of(build, [name])))

    return next(iter(_once(find, build, name)), None)


def spelled(build: OpenBuild, typed: str) -> str:
    """The domain that was meant. The publisher's list of suffixes may not be ours, so its own names come first."""
    url, site = parse_url(typed if "://" in typed else f"http://{typed}/"), site_of_typed(typed)
    spellings = [one for one in (typed, url and url.hostname, site and site.host, site and site.domain) if one]
    return next((name for name in spellings if find_domain(build, name)), spellings[-1] if spellings else "")


@dataclass(frozen=True)
class Neighbours:
    """The domains that link to one (`in`), or that it links to (`out`). They come with the best ranked first."""

    build: OpenBuild
    domain: Row | None  # if the graph has it
    direction: str
    suffix: str = ""

    def count(self) -> int | None:
        """If that takes no search through all of them."""
        if not self.suffix:
            return self._degree
        return found if (found := len(self.best())) < FIRST_ROWS else None

    def best(self, count: int = FIRST_ROWS) -> list[Row]:
        wanted = max(count, FIRST_ROWS)
        asked = (self.domain, self.direction, self.suffix, wanted)
        return _once(lambda: list(islice(self._named(wanted), wanted)), self.build, *asked)[:count]

    def all_rows(self, prefix: str = "") -> Query:
        """With at least those that have the suffix. `prefix` is that of its products, in a query of another build."""
        if self.domain and (self._degree >= FEW and (not self.suffix or len(self.best(FEW)) == FEW)):
            ids = f"SELECT other FROM {prefix}whole_links_{self.direction} WHERE id = {self.domain['id']:d}"
            return Query(f"SELECT {', '.join(NEIGHBOUR.names)} FROM {prefix}whole_domains WHERE id IN ({ids})")
        return as_query(self.best() if len(self.best()) < FIRST_ROWS else self.best(FEW), f"{prefix}found")

    def among(self, names: Collection[str]) -> set[str]:
        """Those of a few domains with the suffix that are neighbours."""
        found = {row["domain"] for row in self.best()}.intersection(names)
        if len(self.best()) == FIRST_ROWS and (sought := _ids_of(self.build, sorted(set(names) - found))):
            for ids in takewhile(lambda ids: ids[0] <= max(sought), self._ids()):
                found |= {name for one, name in sought.items() if ids[ids[:-1].searchsorted(np.int32(one))] == one}
        return found

    @property
    def _degree(self) -> int:
        return self.domain[f"{self.direction}_degree"] if self.domain else 0

    def _ids(self) -> Iterator[Ids]:
        """Some at a time, and never none."""
        if self.domain:
            blocks, own = Blocks(self.build, f"whole_links_{self.direction}", "id"), self.domain["id"]
            for block in blocks.read(blocks.holding(own), ["id", "other"], at_a_time=1):
                start, stop = block["id"].to_numpy().searchsorted(np.array([own, own + 1], np.int32))
                if start < stop:
                    yield block["other"].to_numpy()[start:stop]

    def _named(self, step: int) -> Iterator[Row]:
        domains = Blocks(self.build, "whole_domains", "id")
        for ids in self._candidates():
            for start in range(0, len(ids), step):
                named = domains.rows(ids[start : start + step], NEIGHBOUR.names)
                yield from (row for row in named if not self.suffix or f".{row['domain']}".endswith(f".{self.suffix}"))

    def _candidates(self) -> Iterator[Ids]:
        """Names are stored with their labels reversed, so those that have a suffix lie together.

        To list them all is slow if they are many, and then enough are soon met among the best ranked neighbours.
        """
        if not (self.suffix and self._degree):
            yield from self._ids()
            return
        names, suffix = Blocks(self.build, "whole_names", "name"), _reverse(self.suffix)
        may_have = (names.most >= suffix) & (names.least < f"{suffix}/")  # "/" follows "."
        best = self._named_by(reads=int(may_have.sum() / _NAME_BLOCKS_A_READ))
        if len(best) < self._degree and len(best) * may_have.mean() < FIRST_ROWS:
            best = best[:0]
        yield best
        if len(best) == self._degree:
            return
        is_left = np.zeros(Blocks(self.build, "whole_domains", "id").most[-1] + 1, np.bool_)
        for ids in self._ids():
            is_left[ids] = True
        is_left[best] = False
        all_have = (names.least >= f"{suffix}.") & (names.most < f"{suffix}/")
        some_have = names.read(np.flatnonzero(may_have & ~all_have), None)
        tables = chain(
            names.read(np.flatnonzero(all_have), ["id"]),
            (table.filter(pc.starts_with(table["name"], suffix)) for table in some_have),
        )
        found = [ids[is_left[ids]] for ids in (table["id"].to_numpy() for table in tables)]
        in_order = np.sort(np.concatenate([best[:0], *found]))  # np.unique takes twenty times as long
        yield in_order[np.diff(in_order, prepend=-1) > 0]

    def _named_by(self, reads: int) -> Ids:
        """The first neighbours, as many as so many reads of a block of domains would name."""
        ids = np.concatenate(list(islice(self._ids(), 2)))[: reads * FIRST_ROWS]
        blocks = Blocks(self.build, "whole_domains", "id").most.searchsorted(ids)
        is_a_read = (np.diff(blocks, prepend=-1) > 0) | (np.arange(len(ids)) % FIRST_ROWS == 0)
        return ids[: is_a_read.cumsum().searchsorted(reads, "right")]


def as_query(neighbours: list[Row], name: str = "found", schema: pa.Schema = NEIGHBOUR) -> Query:
    return Query(f"FROM {name}", frames={name: pa.Table.from_pylist(neighbours, schema)})


def _ids_of(build: OpenBuild, names: list[str]) -> dict[int, str]:
    rows = Blocks(build, "whole_names", "name").rows([_reverse(name) for name in names])
    return {row["id"]: _reverse(row["name"]) for row in rows}


def _reverse(name: str) -> str:
    return ".".join(reversed(name.split(".")))


def _once(find: Callable[[], T], build: OpenBuild, *asked: object) -> T:
    """A page's parts ask for the same several times."""
    key = hashlib.sha256(repr((build.products, asked)).encode()).hexdigest()
    return cast("T", cache.get_or_set(f"whole-{key}", find))
