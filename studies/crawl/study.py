from collections.abc import Iterator, Mapping

from ingest.models import Dataset
from studies.builds.manifest import Need, Provenance
from studies.crawl import tables
from studies.declaration import StudyDeclaration


def _answers(provenance: Provenance, _: Mapping[str, int]) -> Iterator[Need]:
    if provenance.kind != Dataset.Kind.PAIRS:
        yield Need.LINKS
    if provenance.kind in (Dataset.Kind.FULL, Dataset.Kind.WAT):
        yield Need.PAGES
    if provenance.kind == Dataset.Kind.FULL:
        yield Need.MARKUP
    if provenance.sites and not provenance.slice:
        yield Need.SITES


STUDY = StudyDeclaration("The crawl", tables.TABLES, keeps=["shards"], answers=_answers)
