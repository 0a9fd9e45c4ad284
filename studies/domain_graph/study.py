from studies.builds.reader import OpenBuild
from studies.declaration import Study
from studies.domain_graph.basis import HAS_WHOLE_GRAPH
from studies.domain_graph.degrees import DEGREE_CHART, PRODUCTS, WHOLE_DEGREES, WHOLE_FITS
from studies.domain_graph.tables import DOMAINS, LINK_CHANGES, LINKS
from studies.tables.formatting import counted, sentences

_CAVEAT = "Links are of every kind, and a platform's customers count as the platform."


def describe_size(build: OpenBuild) -> str:
    if not build.has(HAS_WHOLE_GRAPH):
        return ""
    return f"{counted(build.facts['whole_domains'], 'domain')} and {counted(build.facts['whole_links'], 'link')}"


def _describe_methods(build: OpenBuild) -> str:
    return describe_size(build) and sentences(
        f"The data are {build.manifest.provenance.source}, with {describe_size(build)}.",
        "A domain is a registered name by the ICANN part of the Public Suffix List, so a platform's customers count as "
        "the platform.",
        "A link is a reference of any kind from one domain to another: a hyperlink, an image, a script or a redirect.",
        "Harmonic centrality and PageRank are as Common Crawl published them. Pages were not measured.",
    )


STUDY = Study(
    "The domain graph",
    [LINK_CHANGES, WHOLE_DEGREES, WHOLE_FITS],
    [DEGREE_CHART],
    products=PRODUCTS,
    stand_ins=[DOMAINS, LINKS],
    contents=describe_size,
    caveat=lambda build: _CAVEAT * build.has(HAS_WHOLE_GRAPH),
    methods=_describe_methods,
)
