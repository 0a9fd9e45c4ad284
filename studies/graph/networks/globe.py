"""A study's network in three dimensions."""

from ingest.formats.type_names import type_in_words
from studies.charts.declaration import Drawing
from studies.graph.networks.captions import describe_network
from studies.graph.networks.colouring import Colouring
from studies.graph.results import Run
from studies.tables.declaration import Row

_HEIGHT = 960  # with the legend


def globe(run: Run, colouring: Colouring) -> Drawing:
    sites = [
        site
        | {
            "index": index,
            "subject": ("domain", site["site"]),
            "tip": f"{site['site']}: {_group_of(site, colouring)}, PageRank {site['pagerank']:.3g}",
        }
        for index, site in enumerate(colouring.coloured_sites())
    ]
    links = [{"source": source, "target": target} for source, target in (run.network or {}).get("links", [])]
    legend = [{"label": group.label, "colour": group.colour} for group in colouring.legend()]
    data = {"sites": sites, "links": links, "legend": legend}
    note = describe_network(run, colouring)
    return Drawing("The network in three dimensions", note, "globe", data, height=_HEIGHT, warning=colouring.warning)


def _group_of(site: Row, colouring: Colouring) -> str:
    return f"type {type_in_words(site['type'])}" if colouring.field == "type" else f"community {site['community']:,}"
