"""What the 2D and 3D views of a study's top sites share. Colours are chosen as they are shown, not when stored."""

import json
from collections.abc import Sequence

from studies.charts.colours import OTHER, PALETTE
from studies.graph.limits import NETWORK_LINKS
from studies.models import Study
from studies.tables.declaration import Row
from studies.tables.formatting import counted


def community_colours(communities: Sequence[int]) -> list[str]:
    """Communities are numbered by their size in the sample, so the lowest numbers get the colours."""
    colour_of = dict(zip(sorted(set(communities)), PALETTE, strict=False))
    return [colour_of.get(community, OTHER) for community in communities]


def coloured_sites(study: Study) -> list[Row]:
    sites = study.network["sites"] if study.network else []
    colours = community_colours([site["community"] for site in sites])
    return [site | {"colour": colour} for site, colour in zip(sites, colours, strict=True)]


def in_colour(page: bytes, study: Study) -> bytes:
    """The stored d3graph page with the 3D view's colours. It draws `graph` once the whole document has loaded."""
    colours = json.dumps({site["site"]: site["colour"] for site in coloured_sites(study)}).replace("<", r"\u003c")
    script = (
        f"{{ const colours = {colours}; for (const site of graph.nodes) site.node_color = colours[site.node_name]; }}"
    )
    return page + f"<script>{script}</script>".encode()


def describe_network(study: Study) -> str:
    if not (sites := coloured_sites(study)) or not study.network:
        return "The top sites of the largest sample."
    links = "Only links among these sites are drawn"
    if len(study.network["links"]) == NETWORK_LINKS:
        links += f", and only {NETWORK_LINKS:,}: those between the highest ranked"
    colours = "Each of their communities has a colour."
    if (communities := len({site["community"] for site in sites})) > len(PALETTE):
        colours = (
            f"Of their {communities} communities, the {len(PALETTE)} that are largest in the whole sample have a "
            "colour each, and the rest are grey."
        )
    sample = f"a sample of {counted(study.size_list[-1], 'file')}"
    return f"The top {counted(len(sites), 'site')} of {sample}, ranked and sized by PageRank. {links}. {colours}"
