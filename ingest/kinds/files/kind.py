from typing import Any, ClassVar

from ingest.datasets.older_readings import recognise_among_older
from ingest.jobs.attempt import Attempt
from ingest.kinds.files.reader import read_shard
from ingest.kinds.files.request import FilesRequest
from ingest.kinds.holdings import Holdings
from ingest.kinds.interface import Kind, Words
from ingest.kinds.requests import Request


class _Archives(Holdings):
    def prepare(self, attempt: Attempt[Any]) -> None:
        recognise_among_older(self.dataset)


class Files(Kind):
    name, label = "files", "whole files"
    request: ClassVar[type[Request]] = FilesRequest
    holdings = _Archives
    read_shard = staticmethod(read_shard)
    refusals = {}

    @property
    def words(self) -> Words:
        extension = "" if self.dataset.synthetic else "Read more files"
        return Words(holds=self.dataset.get_format_display(), more="files", extension=extension)


KIND = Files
