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


def write_graphml(build: OpenBuild, target: IO[bytes]) -> None:
    """The domain graph for Gephi. An edge's weight is its number of linking pages."""
    target.write(_HEAD.encode())
    for selection, element in ((Selection(DOMAINS, build, {}), _node), (Selection(LINKS, build, {}), _edge)):
        for batch in selection.batches():
            target.write("".join(map(element, batch.to_pylist())).encode())
    target.write(b"</graph>\n</graphml>\n")


def _node(domain: Row) -> str:
    rank = "" if domain["pagerank"] is None else f'<data key="pagerank">{domain["pagerank"]!r}</data>'
    return f'<node id={quoteattr(domain["domain"])}><data key="pages">{domain["pages"]}</data>{rank}</node>\n'


def _edge(link: Row) -> str:
    ends = f"source={quoteattr(link['source'])} target={quoteattr(link['target'])}"
    return f'<edge {ends}><data key="weight">{link["pages"]}</data></edge>\n'
