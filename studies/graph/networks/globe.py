"""A study's network in three dimensions."""

from studies.charts.declaration import Drawing
from studies.graph.networks.captions import describe_network
from studies.graph.networks.colouring import Colouring
from studies.models import Study

_HEIGHT = 960  # with the legend


def globe(study: Study, colouring: Colouring) -> Drawing:
    sites = [
        site
        | {
            "index": index,
            "subject": ("domain", site["site"]),
            "tip": f"{site['site']}: community {site['community']:,}, PageRank {site['pagerank']:.3g}",
        }
        for index, site in enumerate(colouring.coloured_sites())
    ]
    links = [{"source": source, "target": target} for source, target in (study.network or {}).get("links", [])]
    legend = [{"label": group.label, "colour": group.colour} for group in colouring.legend()]
    data = {"sites": sites, "links": links, "legend": legend}
    return Drawing("The network in three dimensions", describe_network(study), "globe", data, height=_HEIGHT)
