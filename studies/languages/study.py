from studies.declaration import Study
from studies.languages import charts, limits, paper, returned, suffixes, tables
from studies.languages.hosts import HOSTS
from studies.languages.products import PLATFORMS
from studies.languages.web_graph.product import GRAPH_TALLIES

STUDY = Study(
    "Languages",
    [HOSTS, *tables.TABLES, returned.RETURNED_PAIRS, suffixes.SUFFIX_PAIRS],
    [*charts.CHARTS, suffixes.SUFFIX_CHORD, suffixes.SUFFIX_MATRIX],
    products=[PLATFORMS, GRAPH_TALLIES],
    constants={
        "thin_domains": limits.THIN_DOMAINS,
        "thin_top_target_share": limits.THIN_TOP_TARGET_SHARE,
        "host_language_share": limits.HOST_LANGUAGE_SHARE,
        "evidence_hosts": limits.EVIDENCE_HOSTS,
    },
    publication=paper.publication,
)
