"""Starting an ingestion from the admin: a sample of a crawl, or files from the import folder."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from django import forms
from django.conf import settings

from explorer.admin.start_form import CATALOGUE, StartForm
from ingest.commoncrawl.file_samples import CrawlSample, plan_sample
from ingest.datasets.ingestion import Ingestion
from ingest.errors import InputError
from ingest.models import Dataset
from ingest.models.shards import UNREAD
from ingest.sources.folders import archives_in
from ingest.sources.source import Source
from studies.tables.formatting import counted


def _import_folder() -> dict[str, Source]:
    """By the name shown. A link that leads out of the folder is not offered."""
    folder = settings.ATLAS_IMPORT_FOLDER.resolve()
    inside = (file for file in archives_in(folder) if file.resolve().is_relative_to(folder))
    return {str(file.relative_to(folder)): Source(str(file.resolve())) for file in inside}


class IngestForm(StartForm):
    title = "Start an ingestion"
    introduction = "This reads whole files: random ones of a crawl, or your own."

    crawl = forms.CharField(required=False, max_length=40)
    kind = forms.ChoiceField(
        choices=[
            ("wat", "WAT: links and scripts, several times smaller"),
            ("warc", "WARC: whole pages, for our own language detection and all script details"),
        ],
        required=False,
    )
    file_count = forms.IntegerField(
        label="Files", min_value=1, required=False, help_text="Raising this later keeps the files already read."
    )
    all_files = forms.BooleanField(required=False, label="All files of the crawl")
    seed = forms.IntegerField(required=False, help_text="The same seed draws the same files.")
    detector = forms.ChoiceField(
        choices=[("", "Default"), *Dataset.Detector.choices],
        required=False,
        help_text="For whole pages. The default is fastText.",
    )
    all_local_files = forms.BooleanField(required=False, label="Or all files of the import folder")
    local_files = forms.MultipleChoiceField(
        required=False,
        widget=forms.CheckboxSelectMultiple,
        label="Or some of them",
        help_text="If any are ticked, they are read instead of a crawl.",
    )

    def __init__(self, data: Mapping[str, Any] | None, initial: dict[str, Any], files: Any = None) -> None:
        self._local = _import_folder()
        super().__init__(data, initial={"file_count": 4, "seed": 0, "kind": "wat"} | initial)
        self.offer_crawls(optional=True)
        self.fields["all_local_files"].help_text = f"That is {counted(len(self._local), 'archive')} in {self.folder}."
        self.fields["local_files"].choices = [(name, name) for name in self._local]  # type: ignore[attr-defined]

    @classmethod
    def initial_for(cls, dataset: Dataset) -> dict[str, Any]:
        held = dataset.shards.filter(is_repeat=False, source__startswith="crawl-data/").count()
        more = {"file_count": min(2 * held, dataset.crawl_files)} if held and dataset.crawl_files else {}
        return {field: getattr(dataset, field) for field in ("name", "crawl", "kind", "seed")} | more

    @property
    def folder(self) -> Path:
        return settings.ATLAS_IMPORT_FOLDER.resolve()

    @property
    def import_folder_is_empty(self) -> bool:
        return not self._local

    def sample(self) -> CrawlSample | None:
        """What the fields as they stand would read, or None for local files."""
        values = self._values
        if values.get("all_local_files") and not self._local:
            raise InputError(f"The import folder, {self.folder}, holds no archives.")
        if values.get("local_files") or values.get("all_local_files"):
            return None
        if not values.get("crawl"):
            raise InputError("Give a crawl, or tick some files.")
        if not (values.get("file_count") or values.get("all_files")):
            raise InputError("Give a number of files, or take all of them.")
        files = None if values.get("all_files") else values["file_count"]
        return plan_sample(
            CATALOGUE, values.get("name", ""), values["crawl"], files, values.get("kind"), values.get("seed")
        )

    def estimate(self) -> dict[str, object]:
        if not (sample := self.sample()):
            return {}
        held = (
            set(self.existing.shards.exclude(state__in=UNREAD).values_list("source", flat=True))
            if self.existing
            else set()
        )
        new = replace(sample, paths=[path for path in sample.paths if path not in held])
        return {"sample": sample, "held": len(held), "new": new}

    def _add(self, ingestion: Ingestion) -> Dataset:
        if sample := self.sample():
            return ingestion.add_sample(sample)
        names = self._local if self.cleaned_data["all_local_files"] else self.cleaned_data["local_files"]
        return ingestion.add_files([self._local[name] for name in names])
