from collections.abc import Iterator, Mapping

from ingest.models import Dataset
from studies.builds.manifest import Need, Provenance
from studies.declaration import StudyDeclaration
from studies.languages import charts, limits, returned, suffixes, tables
from studies.languages.products import PLATFORMS
from studies.languages.web_graph.product import GRAPH_TALLIES


def _answers(provenance: Provenance, facts: Mapping[str, int]) -> Iterator[Need]:
    """A WAT file has no text, and only some carry the languages that Common Crawl detected."""
    is_wat = provenance.kind == Dataset.Kind.WAT
    would_lean = provenance.sites and not provenance.directory  # only the chosen hosts would have a language
    if (not is_wat or facts["hosts_with_language"]) and not would_lean:
        yield Need.LANGUAGES
    if provenance.kind == Dataset.Kind.FULL or (is_wat and facts["pages_with_language"]):
        yield Need.TEXT


STUDY = StudyDeclaration(
    "Languages",
    [*tables.TABLES, returned.RETURNED_PAIRS, suffixes.SUFFIX_PAIRS],
    [*charts.CHARTS, *suffixes.CHARTS],
    products=[PLATFORMS, GRAPH_TALLIES],
    constants={
        "thin_domains": limits.THIN_DOMAINS,
        "thin_top_target_share": limits.THIN_TOP_TARGET_SHARE,
        "host_language_share": limits.HOST_LANGUAGE_SHARE,
        "evidence_hosts": limits.EVIDENCE_HOSTS,
    },
    answers=_answers,
)
