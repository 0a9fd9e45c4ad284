"""Reading files of the import folder from the admin."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar

from django import forms
from django.conf import settings

from explorer.admin.start_form import StartForm, detector_field
from explorer.web.ways import FILES
from ingest.datasets.ingestion import Ingestion
from ingest.errors import InputError
from ingest.models import Dataset
from ingest.sources.folders import archives_in
from ingest.sources.source import Source
from studies.tables.formatting import counted


def _sources_in(folder: Path) -> dict[str, Source]:
    """By the name shown. A link that leads out of the folder is not offered."""
    inside = (file for file in archives_in(folder) if file.resolve().is_relative_to(folder))
    return {str(file.relative_to(folder)): Source(str(file.resolve())) for file in inside}


class FilesForm(StartForm):
    title = FILES.title
    introduction = (
        "This reads web archives from the import folder, on the machine that runs this site. "
        "The command crawl-atlas ingest also takes other folders, and URLs."
    )
    default_name = "mine"
    seldom_changed = ("detector",)
    adds_own_data = True
    defaults: ClassVar = {"all_local_files": True}

    all_local_files = forms.BooleanField(required=False, label="All files")
    local_files = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple, label="Or only these")
    detector = detector_field()

    def __init__(self, data: Mapping[str, Any] | None, initial: dict[str, Any], files: Any = None) -> None:
        super().__init__(data, initial, files)
        self._folder = settings.ATLAS_IMPORT_FOLDER.resolve()
        self._offered = _sources_in(self._folder)
        archives = counted(len(self._offered), "archive")
        self.fields["all_local_files"].help_text = f"That is {archives} in {self._folder}."
        self.fields["local_files"].choices = [(name, name) for name in self._offered]  # type: ignore[attr-defined]

    @classmethod
    def initial_for(cls, dataset: Dataset) -> dict[str, Any]:
        """The dataset may be public, and the folder may hold files that are not for it."""
        return {"name": dataset.name, "all_local_files": False}

    @property
    def main_fields(self) -> list[forms.BoundField]:
        return [field for field in super().main_fields if self._offered or field.name != "local_files" or field.errors]

    def estimate(self) -> list[str]:
        unless = ", if they are new to the dataset or have changed" if self.existing else ""
        return [f"{counted(len(self._chosen()), 'file')} will be read{unless}. No archive is downloaded."]

    def _add(self, ingestion: Ingestion) -> Dataset:
        return ingestion.add_files(self._chosen())

    def _chosen(self) -> list[Source]:
        if not self._offered:
            raise InputError(f"The import folder holds no archives. Put some in {self._folder}, and reload this page.")
        # A ticked file wins over "All files", which is ticked from the start.
        if names := self._values.get("local_files") or (self._values.get("all_local_files") and self._offered):
            return [self._offered[name] for name in names]
        raise InputError("Tick some files, or take all of them.")
