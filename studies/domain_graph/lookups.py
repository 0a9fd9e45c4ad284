"""Finding a domain, and the domains at the other end of its links.

Ids are written into the SQL, since only then does DuckDB read just the blocks that hold them.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from ingest.formats.hosts.urls import parse_url, site_of_typed
from studies.builds.reader import OpenBuild
from studies.tables.declaration import Query, Row
from studies.tables.reading import fetch_once

FIRST_ROWS = 51  # a table's first page, and one to show that more follow
FEW = 1000  # of more domains than this, most blocks hold some
WELL_RANKED = 2**20


def reverse(name: str) -> str:
    return ".".join(reversed(name.split(".")))


def find_domain(build: OpenBuild, name: str) -> Row | None:
    ids = _ids_of(build, [name])
    return fetch_once(build, Query(f"FROM whole_domains WHERE {_among('id', ids)}"))[0] if ids else None


def spelled(build: OpenBuild, typed: str) -> str:
    """The domain that was meant. The publisher's list of suffixes may not be ours, so its own names come first."""
    url, site = parse_url(typed if "://" in typed else f"http://{typed}/"), site_of_typed(typed)
    spellings = list(dict.fromkeys(filter(None, [typed, url and url.hostname, site and site.host, site and site.domain])))
    return next((name for name in spellings if _ids_of(build, [name])), spellings[-1] if spellings else "")


@dataclass(frozen=True)
class Neighbours:
    """The domains that link to one (`in`), or that it links to (`out`)."""

    build: OpenBuild
    domain: Row | None  # of `whole_domains`, if the graph has it
    direction: str
    suffix: str = ""

    @property
    def arguments(self) -> dict[str, str]:
        """Of the queries for its rows. In reversed names, all that have a suffix lie together."""
        name = reverse(self.suffix)
        return {"suffix": name, "first": f"{name}.", "beyond": f"{name}/"} if name else {}

    def count(self) -> int | None:
        """If that takes no search through all of them."""
        if self.domain and not self.suffix:
            return int(self.domain[f"{self.direction}_degree"])
        return found if (found := len(self._best_ids(FIRST_ROWS))) < FIRST_ROWS else None

    def best(self, count: int = FIRST_ROWS) -> list[Row]:
        return fetch_once(self.build, self._named(self._best_ids(max(count, FIRST_ROWS))))[:count]

    def first_rows(self) -> Query:
        return self._named(self._best_ids(FIRST_ROWS))

    def all_rows(self, prefix: str = "") -> Query:
        """`prefix` is that of its build's products, in a query of another build."""
        if len(ids := self._best_ids(FIRST_ROWS)) < FIRST_ROWS or len(ids := self._best_ids(FEW)) < FEW:
            return self._named(ids, prefix)
        return Query(f"{_NAMED.format(prefix)} WHERE id IN ({self._ids(prefix)})", self.arguments)

    def among(self, names: Collection[str]) -> set[str]:
        """Those of these few domains that are neighbours. They have the suffix."""
        best = {row["domain"] for row in self.best()}
        if len(best) < FIRST_ROWS or not (rest := sorted(set(names) - best)) or not self.domain:
            return best.intersection(names)
        ids = _ids_of(self.build, rest)
        links = f"FROM whole_links_{self.direction} WHERE id = {self.domain['id']:d} AND {_among('other', ids)}"
        return best.intersection(names) | {ids[row["other"]] for row in fetch_once(self.build, Query(links))}

    def _best_ids(self, count: int) -> list[int]:
        """A common suffix is found among the well ranked, which spares matching millions of links with its domains."""
        for limit in [f"AND {{0}} < {WELL_RANKED}", ""] if self.suffix else [""]:
            query = Query(f"{self._ids(limit=limit)} ORDER BY other LIMIT {count:d}", self.arguments)
            if len(found := fetch_once(self.build, query) if self.domain else []) == count:
                break
        return [row["other"] for row in found]

    def _ids(self, prefix: str = "", limit: str = "") -> str:
        own = self.domain["id"] if self.domain else -1
        links = f"SELECT other FROM {prefix}whole_links_{self.direction} WHERE id = {own:d} {limit.format('other')}"
        names = f"SELECT id FROM {prefix}whole_names WHERE"
        with_suffix = f"{names} name = $suffix UNION ALL {names} name >= $first AND name < $beyond {limit.format('id')}"
        return f"{links} AND other IN ({with_suffix})" if self.suffix else links

    @staticmethod
    def _named(ids: Iterable[int], prefix: str = "") -> Query:
        return Query(f"{_NAMED.format(prefix)} WHERE {_among('id', ids)} ORDER BY id")


_NAMED = "SELECT id, domain, harmonic_rank FROM {}whole_domains"


def _ids_of(build: OpenBuild, names: Iterable[str]) -> dict[int, str]:
    arguments = {f"name{place}": reverse(name) for place, name in enumerate(names)}
    query = Query(f"FROM whole_names WHERE name IN ({', '.join(f'${key}' for key in arguments)})", arguments)
    return {row["id"]: reverse(row["name"]) for row in fetch_once(build, query)}


def _among(column: str, ids: Iterable[int]) -> str:
    listed = ", ".join(f"{one:d}" for one in ids)
    return f"{column} IN ({listed})" if listed else "false"
