"""The communities among a sample's best linked sites, with their members and names."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ingest.formats.language.codes import MIXED, UNKNOWN, language_name
from studies.graph.algorithms.digraph import Digraph, FloatArray, Int32Array
from studies.graph.algorithms.leiden import best_linked, inside_communities, leiden_communities
from studies.graph.limits import PARTITION_LINKS, PARTITION_SITES
from studies.tables.declaration import Row
from studies.tables.formatting import listed

MEMBERS_SCHEMA = pa.schema(
    {
        "community": pa.int64(),
        "community_name": pa.string(),
        "community_language": pa.string(),
        "rank": pa.int64(),
        "site": pa.string(),
        "language": pa.string(),
        "linking_members": pa.int64(),
        "pagerank": pa.float64(),
    }
)

NAMING_SITES = 3
_MAJORITY = 0.6  # as for the pages of a host
_FEWEST_VOTES = 3


class Name(NamedTuple):
    text: str
    language: str


class Site(NamedTuple):
    name: str
    language: str


@dataclass(frozen=True, eq=False)
class Membership:
    graph: Digraph  # among the members
    labels: Int32Array
    modularity: float | None
    members: list[Row]  # by vertex
    is_whole: bool  # every site of the sample is a member

    def leaders(self) -> Int32Array:
        """The vertices that the communities are named after, those of the first rank first."""
        ranks = np.array([member["rank"] for member in self.members])
        return np.lexsort((self.labels, ranks))[: np.count_nonzero(ranks <= NAMING_SITES)].astype(np.int32)

    def table(self) -> pa.Table:
        return pa.Table.from_pylist(self.members, MEMBERS_SCHEMA)


def name_community(sites: Sequence[str], languages: Iterable[str]) -> Name:
    """The language of its sites, if they share one or two, and its leading `sites`, which come first."""
    leaders = ", ".join(sites[:NAMING_SITES])
    votes = Counter(code for code in languages if code not in (UNKNOWN, MIXED))  # such a site has no vote
    if votes.total() < _FEWEST_VOTES:
        return Name(leaders, UNKNOWN)
    commonest = sorted(votes, key=lambda code: (-votes[code], code))
    for codes in (commonest[:1], commonest[:2]):
        if sum(votes[code] for code in codes) / votes.total() >= _MAJORITY:
            spoken = listed([language_name(code) for code in codes])
            return Name(f"{spoken}: {leaders}", codes[0] if len(codes) == 1 else MIXED)
    return Name(f"Many languages: {leaders}", MIXED)


def find_membership(
    graph: Digraph, pagerank: FloatArray, sites_of: Callable[[Int32Array], Sequence[Site]], seed: int
) -> Membership:
    vertices = best_linked(graph, PARTITION_SITES, PARTITION_LINKS)
    among, sites, scores = graph.among(vertices), sites_of(vertices), pagerank[vertices]
    labels, modularity = leiden_communities(among, seed)
    linking = inside_communities(among, labels).in_degrees()

    members: dict[int, Row] = {}
    for label, group in groupby(np.lexsort((-scores, -linking, labels)).tolist(), labels.tolist().__getitem__):
        in_order = list(group)
        name = name_community([sites[v].name for v in in_order], (sites[v].language for v in in_order))
        for rank, vertex in enumerate(in_order, start=1):
            members[vertex] = {
                "community": label + 1,
                "community_name": name.text,
                "community_language": name.language,
                "rank": rank,
                "site": sites[vertex].name,
                "language": sites[vertex].language,
                "linking_members": int(linking[vertex]),
                "pagerank": float(scores[vertex]),
            }
    by_vertex = [members[vertex] for vertex in range(len(vertices))]
    return Membership(among, labels, modularity, by_vertex, is_whole=len(vertices) == graph.vertex_count)
