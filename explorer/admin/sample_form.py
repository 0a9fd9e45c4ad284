"""Reading random files of a crawl from the admin."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar

from django import forms
from django.template.defaultfilters import filesizeformat

from explorer.admin.start_form import CATALOGUE, CRAWL_HELP, StartForm, detector_field
from explorer.web.ways import SAMPLE
from ingest.commoncrawl.costs import BYTES_A_SECOND, describe_duration
from ingest.commoncrawl.file_samples import CrawlSample, plan_sample
from ingest.datasets.ingestion import Ingestion
from ingest.errors import InputError
from ingest.models import Dataset
from ingest.models.shards import UNREAD
from studies.tables.formatting import counted


class SampleForm(StartForm):
    title = SAMPLE.title
    introduction = "Common Crawl keeps each crawl in many thousands of files. This reads a few of them, at random."
    default_name = "sample"
    seldom_changed = ("crawl", "kind", "all_files", "seed", "detector")
    defaults: ClassVar = {"file_count": 4, "seed": 0, "kind": Dataset.Kind.WAT}

    file_count = forms.IntegerField(
        label="Files",
        min_value=1,
        required=False,
        help_text="If you raise this later, the files that were read are kept.",
    )
    crawl = forms.CharField(max_length=40, help_text=CRAWL_HELP)
    kind = forms.ChoiceField(
        choices=[(Dataset.Kind.WAT, "Extracts (WAT files)"), (Dataset.Kind.FULL, "Whole pages (WARC files)")],
        required=False,
        label="Kind of file",
        help_text="Extracts have each page's links and the addresses of its scripts. Whole pages are several times "
        "larger, and also show the code that is written into a page.",
    )
    all_files = forms.BooleanField(required=False, label="All files of the crawl")
    seed = forms.IntegerField(required=False, help_text="Any number. The same seed draws the same files.")
    detector = detector_field()

    def __init__(self, data: Mapping[str, Any] | None, initial: dict[str, Any], files: Any = None) -> None:
        super().__init__(data, initial, files)
        self.offer_crawls()

    @classmethod
    def initial_for(cls, dataset: Dataset) -> dict[str, Any]:
        held = dataset.shards.filter(is_repeat=False, source__startswith="crawl-data/").count()
        more = {"file_count": min(2 * held, dataset.crawl_files)} if held and dataset.crawl_files else {}
        return {field: getattr(dataset, field) for field in ("name", "crawl", "kind", "seed")} | more

    def estimate(self) -> list[str]:
        sample, held = self._plan(), self._files_held()
        new = replace(sample, paths=[path for path in sample.paths if path not in held])
        lines = [f"{self.existing} has {counted(len(held), 'file')}."] if held else []
        if not new.paths:
            advice = " For more, raise the number of files." if len(sample.paths) < sample.crawl_files else ""
            return [*lines, f"That includes these {len(sample.paths):,}, so nothing will be downloaded.{advice}"]
        of_them, more = (f", {len(new.paths):,} of them new", "more ") if held else ("", "")
        lines += [
            f"{len(sample.paths):,} of the {counted(sample.crawl_files, 'file')} of {sample.crawl}{of_them}: "
            f"a download of about {filesizeformat(new.expected_bytes)}, with about {new.expected_pages:,} {more}pages.",
            f"At 100 Mbit/s the download takes about {describe_duration(new.expected_bytes / BYTES_A_SECOND)}.",
        ]
        if sample.cannot_answer:
            lines.append(f"These files are extracts of pages, which lack: {'; '.join(sample.cannot_answer)}.")
        return lines

    def _add(self, ingestion: Ingestion) -> Dataset:
        return ingestion.add_sample(self._plan())

    def _plan(self) -> CrawlSample:
        values = self._values
        if not values.get("crawl"):
            raise InputError("Give a crawl.")
        if not (values.get("file_count") or values.get("all_files")):
            raise InputError("Give a number of files, or take all of them.")
        files = None if values.get("all_files") else values["file_count"]
        return plan_sample(
            CATALOGUE, values.get("name", ""), values["crawl"], files, values.get("kind"), values.get("seed")
        )

    def _files_held(self) -> set[str]:
        if not self.existing:
            return set()
        return set(self.existing.shards.exclude(state__in=UNREAD).values_list("source", flat=True))
