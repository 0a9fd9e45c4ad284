from studies.declaration import Study
from studies.languages import charts, limits, linking, paper, products, returned, suffixes
from studies.languages.host_tables import HOST_LINKS, PAIR_HOSTS
from studies.languages.hosts import HOSTS
from studies.languages.methods import describe_languages
from studies.languages.tables import LANGUAGE_PAIRS, LANGUAGES
from studies.languages.web_graph import product as web_graph

STUDY = Study(
    "Languages",
    [HOSTS, LANGUAGE_PAIRS, LANGUAGES, PAIR_HOSTS, HOST_LINKS, returned.RETURNED_PAIRS, suffixes.SUFFIX_PAIRS],
    [*charts.CHARTS, suffixes.SUFFIX_CHORD, suffixes.SUFFIX_MATRIX],
    products=[*products.PRODUCTS, *web_graph.PRODUCTS],
    keeps=[*linking.PRODUCTS_BY_PAGE, "other_languages"],
    constants={
        "thin_domains": limits.THIN_DOMAINS,
        "thin_top_target_share": limits.THIN_TOP_TARGET_SHARE,
        "host_language_share": limits.HOST_LANGUAGE_SHARE,
        "published_pages": limits.PUBLISHED_PAGES,
        "published_share": limits.PUBLISHED_SHARE,
        "most_languages": limits.MOST_LANGUAGES,
        "evidence_hosts": limits.EVIDENCE_HOSTS,
    },
    methods=describe_languages,
    publication=paper.publication,
)
