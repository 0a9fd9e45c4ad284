"""The lists that are imported into the database. A request for a build takes them as they then are."""

from dataclasses import dataclass

from ingest.models import AdvisoryList
from studies.builds.lists import ListContents, TextFile, version_of


@dataclass(frozen=True)
class ImportedList:
    name: str  # in the recipe and the provenance
    for_pages = True
    for_web_graphs = False

    def read(self) -> ListContents:
        """Its version starts with its date, and is empty before the first import."""
        if not (row := AdvisoryList.objects.filter(kind=self.name).first()):
            return ListContents("", ())
        digest = version_of(row.contents)
        return ListContents(f"{row.imported_on} {digest}", (TextFile(self.name, row.contents),))
