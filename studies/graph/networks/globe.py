"""The top sites of a study in three dimensions."""

from studies.charts.declaration import Drawing
from studies.graph.networks.appearance import coloured_sites, describe_network
from studies.models import Study


def globe(study: Study) -> Drawing:
    sites = [
        site
        | {"index": index, "tip": f"{site['site']}: community {site['community']:,}, PageRank {site['pagerank']:.3g}"}
        for index, site in enumerate(coloured_sites(study))
    ]
    for leader in {site["colour"]: site for site in reversed(sites)}.values():
        leader["leads"] = True
    links = [{"source": source, "target": target} for source, target in (study.network or {}).get("links", [])]
    data = {"sites": sites, "links": links}
    return Drawing("The top sites in three dimensions", describe_network(study), "globe", data)
