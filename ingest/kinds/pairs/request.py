from dataclasses import dataclass
from typing import Self

from ingest.declared import declare
from ingest.formats.dates import typed_period
from ingest.kinds.imported import store_rows, stored_rows
from ingest.kinds.pairs.counts import MAX_FILE_BYTES, parse_pairs
from ingest.kinds.requests import Asking, Option, Plan, Request
from ingest.models import Dataset
from ingest.sources.source import Source


@dataclass(frozen=True)
class PairsRequest(Request):
    command = "import_pairs"

    file: str = declare(
        "", option=Option("file", "A file or URL, separated by tabs, commas or semicolons.", metavar="FILE")
    )
    date: str | None = declare(
        None, option=Option("--date", "When the links are from: a year, a month or a day.", metavar="DATE")
    )

    def plan(self, asking: Asking) -> Plan:
        return _PairsPlan(self, asking)

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        return cls(dataset.particulars["source"], dataset.particulars["date"])


class _PairsPlan(Plan):
    """Without a date, the same pairs keep theirs."""

    def __init__(self, request: PairsRequest, asking: Asking) -> None:
        source = Source.named(request.file)
        self._notify, self._source = asking.notify, source.name
        self._date = "" if request.date is None else typed_period(request.date)
        self._counts = parse_pairs(source.name, source.read(MAX_FILE_BYTES, asking.patience), asking.notify)

    def _is_held(self, dataset: Dataset) -> bool:
        return dataset.particulars.get("source") == self._source and stored_counts(dataset) == self._counts

    def needs_consent(self, dataset: Dataset) -> bool:
        return not self._is_held(dataset)

    def queue(self, dataset: Dataset) -> None:
        if not self._is_held(dataset):
            rows = [{"source": pair[0], "target": pair[1], "pairs": count} for pair, count in self._counts.items()]
            dataset.revise(
                particulars={
                    "file": store_rows(f"{dataset.folder}/pairs", rows),
                    "source": self._source,
                    "date": self._date,
                }
            )
        elif self._date in ("", dataset.particulars["date"]):
            self._notify(f"{dataset} holds these pairs already.")
        else:
            dataset.revise(particulars=dataset.particulars | {"date": self._date})


def stored_counts(dataset: Dataset) -> dict[tuple[str, str], int]:
    return {(row["source"], row["target"]): row["pairs"] for row in stored_rows(dataset.particulars["file"])}
