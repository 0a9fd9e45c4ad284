from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from django import forms
from django.conf import settings

from ingest.declared import declare
from ingest.formats.plurals import counted
from ingest.kinds.imported import store_rows, stored_rows
from ingest.kinds.probes import PATIENCE_SECONDS, Probe, Trial
from ingest.kinds.requests import Asking, Option, Plan, Request
from ingest.kinds.statistics.table import MAX_FILE_BYTES, parse_statistics
from ingest.models import Dataset
from ingest.recipes.inputs import ShardEntry
from ingest.sources.source import Source


def _table(trial: Trial) -> str:
    source = Source.named(settings.ATLAS_STATISTICS_URL)
    rows = parse_statistics(source.name, source.read(MAX_FILE_BYTES, PATIENCE_SECONDS), trial.notices.append)
    return f"They have {counted(len(rows), 'row')}, up to {rows[-1]['crawl']}."


@dataclass(frozen=True)
class StatisticsRequest(Request):
    command = "import_statistics"
    title, default_name, foremost = "Import a copy of the statistics", "statistics", ("upload",)
    introduction = "Common Crawl publishes a table of the pages in each language, for every crawl since 2018."
    probes = (Probe("The statistics of languages", _table),)
    invitation = "If you have saved Common Crawl's table of languages, {link}."

    file: str = declare(
        "",
        option=Option(
            "file", "A copy of languages.csv, as a file or URL. By default it is fetched.", metavar="FILE", nargs="?"
        ),
    )
    upload: Any = declare(
        None,
        forms.FileField(
            required=False, allow_empty_file=True, label="File", help_text="languages.csv. With none, it is fetched."
        ),
    )

    def plan(self, asking: Asking) -> Plan:
        return _StatisticsPlan(self, asking)

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        return cls(dataset.particulars["source"])

    @classmethod
    def commands(cls, name: str, values: Mapping[str, Any], files: Sequence[ShardEntry]) -> list[list[str]]:
        return super().commands(name, values, files) if values.get("file") else [[cls.command, name]]


class _StatisticsPlan(Plan):
    """It reads nothing until it is started, since a form makes a plan at every change."""

    def __init__(self, request: StatisticsRequest, asking: Asking) -> None:
        self._upload, self._asking = request.upload, asking
        self._file = Source.named(request.file or settings.ATLAS_STATISTICS_URL)
        self._source = str(request.upload or "") or self._file.name * bool(request.file)

    def cost(self) -> list[str]:
        if self._source:
            return [f"{self._source} will be read, which takes a few seconds."]
        return ["Common Crawl's table will be downloaded: 0.5 MB, in a few seconds."]

    def announcement(self) -> list[str]:
        return []

    def fetch(self) -> None:
        body = self._upload.read() if self._upload else self._file.read(MAX_FILE_BYTES, self._asking.patience)
        self._rows = parse_statistics(self._source or self._file.name, body, self._asking.notify)

    def _is_held(self, dataset: Dataset) -> bool:
        return (
            dataset.particulars.get("source") == self._source and stored_rows(dataset.particulars["file"]) == self._rows
        )

    def needs_consent(self, dataset: Dataset) -> bool:
        return bool(self._source) and not self._is_held(dataset)

    def queue(self, dataset: Dataset) -> None:
        if self._is_held(dataset):
            self._asking.notify(f"{dataset} holds these statistics already.")
        else:
            file, newest = store_rows(f"{dataset.folder}/statistics", self._rows), self._rows[-1]["date"]
            dataset.revise(particulars={"file": file, "source": self._source, "date": newest})
