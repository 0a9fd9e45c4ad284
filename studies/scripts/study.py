from collections.abc import Iterator, Mapping

from ingest.models import Dataset
from studies.builds.manifest import Need, Provenance
from studies.declaration import StudyDeclaration
from studies.scripts import charts, products
from studies.scripts.inline_domains import INLINE_DOMAINS
from studies.scripts.sets import COMMON_NAMES, TOP_FILES
from studies.scripts.tables import cooccurrence, counts, hosts, risk
from studies.scripts.tables.chosen_pages import NARROWING
from studies.scripts.tables.site_scripts import SITE_SCRIPTS


def _answers(provenance: Provenance, _: Mapping[str, int]) -> Iterator[Need]:
    if provenance.kind == Dataset.Kind.FULL:
        yield Need.LOADS
    if provenance.advisories:
        yield Need.ADVISORIES
    if provenance.compromised_hosts:
        yield Need.COMPROMISES


STUDY = StudyDeclaration(
    "JavaScript",
    [*counts.TABLES, *cooccurrence.TABLES, *hosts.TABLES, SITE_SCRIPTS, *risk.TABLES],
    charts.CHARTS,
    products=[*products.PRODUCTS, INLINE_DOMAINS],
    keeps=NARROWING,
    constants={"common_names": COMMON_NAMES, "top_files": TOP_FILES},
    answers=_answers,
)
