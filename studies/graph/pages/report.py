"""The graph study's chapters of the report."""

from studies.builds.needs import HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.graph.forecasts import findings
from studies.graph.forecasts.charts import GROWTH
from studies.graph.forecasts.tables import FORECASTS, HYPOTHESES
from studies.graph.methods import describe_design
from studies.graph.needs import HAS_RANKS
from studies.graph.networks.captions import describe_communities
from studies.graph.scaling.agreement import AGREEMENT, RANK_AGREEMENT, describe_agreement
from studies.graph.scaling.basis import finished_studies
from studies.graph.scaling.charts import BOW_TIE, DEGREE
from studies.graph.scaling.degree_fits import DEGREE_FITS
from studies.graph.scaling.network_tables import COMMUNITIES
from studies.graph.tables import DOMAINS
from studies.pages.chapters import Chapter, Exhibit
from studies.tables.description import dated
from studies.tables.formatting import counted, sentences
from studies.tables.selection import Selection

_GRAPH = "The link graph has a point for each domain, and joins two if a page of one links to the other."
_PAGERANK = "PageRank is the part of the time that a visitor who follows links at random would spend on a domain."
_BOW_TIE = "A link graph is often drawn as a bow-tie: a core, the sites that lead into it, and those that it leads to."
_DEGREES = "Links are seldom spread evenly: most sites get few, and a few get very many."
_GROWTH = (
    "Does a sample of a crawl tell you about the whole? A scaling study measures the graph of ever larger samples, to "
    "see which figures hold and which depend on the size."
)
_HYPOTHESES = (
    "An earlier study of Common Crawl's graph had hypotheses about its growth, which are tried on this data. Here "
    "communities are found as it found them, by label propagation, so their number is not that of the Leiden algorithm."
)
_AGREEMENT_COLUMNS = ["files", "repeat", "found", "overlap", "correlation"]
_BOW_TIE_COLUMNS = ["files", "repeat", "bow_tie_core", "bow_tie_in", "bow_tie_out", "bow_tie_rest"]


def count_domains(build: OpenBuild) -> str:
    count = build.facts["domains"]
    return dated(build, f"{counted(count, 'domain was', 'domains were')} read or linked to")


def top_domains(build: OpenBuild) -> Chapter:
    build.require(HAS_PAGES)
    first, *others = Selection(DOMAINS, build, {}).rows(2, sort="-in_degree") or [{}]
    leader = ""
    if linking := first.get("in_degree"):
        verb = "tied for" if any(row["in_degree"] == linking for row in others) else "had"
        leader = f"{first['domain']} {verb} the most links in, from {counted(linking, 'domain')}."
    ranks = ["pagerank"] if build.has(HAS_RANKS) else []
    return Chapter(
        "Whom these sites link to",
        sentences(count_domains(build), leader),
        [sentences(_GRAPH, _PAGERANK if ranks else "")],
        [Exhibit(DOMAINS, ["domain", *ranks, "in_degree", "pages"], title="Top domains")],
    )


def scaling(build: OpenBuild) -> Chapter | None:
    if not (build.facts.get("pages") and (measured := next(finished_studies(build), None))):
        return None
    study = {"study": str(measured.found.number)}
    largest_first, incoming = study | {"sort": "-files"}, study | {"direction": "in"}
    reach = Selection(FORECASTS, build, study).parameters.reach(measured)
    is_compared = measured.run.level == "domain" and RANK_AGREEMENT.is_in(build)
    agreement = describe_agreement(Selection(RANK_AGREEMENT, build, study)) if is_compared else ""
    forecast = sentences(findings.forecast_finding(measured, "edges", reach), findings.beside_the_release(measured))
    return Chapter(
        "How the link graph grows",
        findings.headline(measured),
        [sentences(_GROWTH, describe_design(measured)), forecast],
        [
            Exhibit(GROWTH, ["files", "repeat", "vertices", "edges", "largest_weak"], largest_first),
            *[Exhibit(AGREEMENT, _AGREEMENT_COLUMNS, largest_first, agreement, rows=6)] * is_compared,
            Exhibit(BOW_TIE, _BOW_TIE_COLUMNS, largest_first, _BOW_TIE, "The bow-tie's parts, in sites", rows=6),
            Exhibit(DEGREE, values=incoming, text=_DEGREES),
            Exhibit(DEGREE_FITS, ["repeat", "verdict", "sentence"], incoming | {"only": "repeat:1"}),
            Exhibit(COMMUNITIES, ["community", "community_name", "sites"], study, describe_communities(measured.run)),
            Exhibit(HYPOTHESES, ["hypothesis", "verdict", "sentence"], study, _HYPOTHESES),
        ],
    )
