from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from django.conf import settings

from ingest.declared import declare
from ingest.kinds.imported import store_rows, stored_rows
from ingest.kinds.requests import Asking, Option, Plan, Request
from ingest.kinds.statistics.table import MAX_FILE_BYTES, parse_statistics
from ingest.models import Dataset
from ingest.recipes.inputs import ShardEntry
from ingest.sources.source import Source


@dataclass(frozen=True)
class StatisticsRequest(Request):
    command = "import_statistics"

    file: str = declare(
        "",
        option=Option(
            "file", "A copy of languages.csv, as a file or URL. By default it is fetched.", metavar="FILE", nargs="?"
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
    def __init__(self, request: StatisticsRequest, asking: Asking) -> None:
        source = Source.named(request.file or settings.ATLAS_STATISTICS_URL)
        self._notify, self._source = asking.notify, source.name if request.file else ""
        self._rows = parse_statistics(source.name, source.read(MAX_FILE_BYTES, asking.patience), asking.notify)

    def _is_held(self, dataset: Dataset) -> bool:
        return (
            dataset.particulars.get("source") == self._source and stored_rows(dataset.particulars["file"]) == self._rows
        )

    def needs_consent(self, dataset: Dataset) -> bool:
        return bool(self._source) and not self._is_held(dataset)

    def queue(self, dataset: Dataset) -> None:
        if self._is_held(dataset):
            self._notify(f"{dataset} holds these statistics already.")
        else:
            file, newest = store_rows(f"{dataset.folder}/statistics", self._rows), self._rows[-1]["date"]
            dataset.revise(particulars={"file": file, "source": self._source, "date": newest})
