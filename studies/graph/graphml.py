"""The domain graph for Gephi and networkx. Arrow writes the text, a batch of rows at a time."""

from typing import IO

import pyarrow as pa
import pyarrow.compute as pc

from studies.builds.reader import OpenBuild
from studies.builds.runs import NAMED_COMMUNITIES
from studies.crawl.tables import LINKS
from studies.graph.scaling.basis import MeasuredRun, finished_studies
from studies.graph.scaling.network_tables import stored_members
from studies.graph.scaling.site_languages import site_languages
from studies.graph.tables import DOMAINS
from studies.tables import reading
from studies.tables.declaration import Query
from studies.tables.selection import Selection

_NODE_KEYS = {"pages": "long", "pagerank": "double", "language": "string", "type": "string", "community": "int"}
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}


def write_graphml(build: OpenBuild, target: IO[bytes]) -> None:
    """An edge's weight is its number of linking pages. A node has no value that was not measured."""
    study = _study_of_communities(build)
    target.write(_head(study).encode())
    for nodes in reading.stream(build, _nodes(build, study)):
        data = (_data(key, nodes[key]) for key in _NODE_KEYS)
        _write(target, '<node id="', _text(nodes["domain"]), '">', *data, "</node>\n")
    for links in Selection(LINKS, build, {}).batches():
        ends = '<edge source="', _text(links["source"]), '" target="', _text(links["target"]), '">'
        _write(target, *ends, _data("weight", links["pages"]), "</edge>\n")
    target.write(b"</graph>\n</graphml>\n")


def _study_of_communities(build: OpenBuild) -> MeasuredRun | None:
    studies = finished_studies(build)
    return next((one for one in studies if one.run.level == "domain" and NAMED_COMMUNITIES not in one.run.lacks), None)


def _head(study: MeasuredRun | None) -> str:
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
        *([f"<desc>The communities are those of scaling study {study.found.number}.</desc>"] if study else []),
        *(f'<key id="{key}" for="node" attr.name="{key}" attr.type="{kind}"/>' for key, kind in _NODE_KEYS.items()),
        '<key id="weight" for="edge" attr.name="weight" attr.type="double"/>',
        '<graph edgedefault="directed">',
    ]
    return "".join(f"{line}\n" for line in lines)


def _nodes(build: OpenBuild, study: MeasuredRun | None) -> Query:
    """Languages come from the hosts, since not every version stored those of its domains."""
    domains = Selection(DOMAINS, build, {})
    cells = (
        name if domains.has(DOMAINS.column(name)) else f"NULL AS {name}"
        for name in ("domain", "pages", "pagerank", "pagerank_rank", "type")
    )
    sql = f"""
        SELECT {", ".join(cells)}, voted.language, community
        FROM ({domains.query.sql})
        LEFT JOIN (SELECT id AS domain_id, language FROM ({site_languages("domain")})) AS voted USING (domain_id)
        LEFT JOIN (SELECT site AS domain, community FROM members) USING (domain)
        ORDER BY {DOMAINS.order}
    """
    return Query(sql, domains.query.arguments, stored_members(study))


def _text(values: pa.Array) -> pa.Array:
    if not pa.types.is_string(values.type):
        return values.cast(pa.string())
    for character, escape in _ESCAPES.items():
        values = pc.replace_substring(values, character, escape)
    return values


def _data(key: str, values: pa.Array) -> pa.Array:
    return _joined(f'<data key="{key}">', _text(values), "</data>").fill_null("")


def _joined(*parts: str | pa.Array) -> pa.Array:
    """Each row's parts, of which a `str` is the same in every row. Null where any part is."""
    return pc.binary_join_element_wise(*parts, "")


def _write(target: IO[bytes], *parts: str | pa.Array) -> None:
    rows = _joined(*parts)
    target.write(pc.binary_join(pa.ListArray.from_arrays([0, len(rows)], rows), "")[0].as_buffer())
