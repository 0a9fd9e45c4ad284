from collections.abc import Iterator
from typing import IO
from xml.sax.saxutils import quoteattr

from studies.builds.reader import OpenBuild
from studies.crawl.tables import LINKS
from studies.graph.tables import DOMAINS
from studies.tables.declaration import Row
from studies.tables.selection import Selection

_HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="pages" for="node" attr.name="pages" attr.type="long"/>
<key id="pagerank" for="node" attr.name="pagerank" attr.type="double"/>
<key id="weight" for="edge" attr.name="weight" attr.type="double"/>
<graph edgedefault="directed">
"""


def graphml(build: OpenBuild) -> Iterator[str]:
    """The domain graph for Gephi. An edge's weight is its number of linking pages."""
    yield _HEAD
    for batch in Selection(DOMAINS, build, {}).batches():
        yield "".join(map(_node, batch.to_pylist()))
    for batch in Selection(LINKS, build, {}).batches():
        yield "".join(
            f"<edge source={quoteattr(row['source'])} target={quoteattr(row['target'])}>"
            f'<data key="weight">{row["pages"]}</data></edge>\n'
            for row in batch.to_pylist()
        )
    yield "</graph>\n</graphml>\n"


def _node(domain: Row) -> str:
    rank = "" if domain["pagerank"] is None else f'<data key="pagerank">{domain["pagerank"]!r}</data>'
    return f'<node id={quoteattr(domain["domain"])}><data key="pages">{domain["pages"]}</data>{rank}</node>\n'


def write_graphml(build: OpenBuild, target: IO[bytes]) -> None:
    target.writelines(text.encode() for text in graphml(build))
