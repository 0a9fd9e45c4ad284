"""Fetching a little of something that a kind reads, and parsing it with the real reader."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import Any, NamedTuple, TypeVar

import pyarrow as pa

from ingest.commoncrawl.catalogue import Catalogue
from ingest.datasets.language_model import find_model
from ingest.errors import InputError, OutOfPatienceError, TemporaryError
from ingest.formats.archives.record import UnusableFileError
from ingest.network.patience import PersonPatience
from ingest.sources.source import Source

Found = TypeVar("Found")

PATIENCE_SECONDS = 5
_SECONDS_FOR_A_FILE = 12  # even while its bytes still come
_STEP_BYTES = 2**21


class Probe(NamedTuple):
    what: str
    run: Callable[["Trial"], str]  # says what it found, or raises InputError
    without_it: str = ""  # how the work goes on if it fails; empty if it cannot


class _Haste(PersonPatience):
    def __init__(self, name: str) -> None:
        super().__init__(name, PATIENCE_SECONDS)
        self._end = time.monotonic() + _SECONDS_FOR_A_FILE

    def note_data(self, size: int) -> None:
        if time.monotonic() > self._end:
            raise OutOfPatienceError(f"{self._name} was still coming after {_SECONDS_FOR_A_FILE} seconds.")


class Trial:
    """What the probes of one check share."""

    def __init__(self, crawl: str) -> None:
        self.notices: list[str] = []
        self.catalogue = Catalogue(PATIENCE_SECONDS, self.notices.append)
        self.fresh = Catalogue(PATIENCE_SECONDS, uses_stored=False)
        self._asked_crawl = crawl
        self._found: dict[Callable[[Trial], Any], Any] = {}

    @property
    def crawl(self) -> str:
        return self.once(Trial._choose_crawl)

    def _choose_crawl(self) -> str:
        return self.catalogue.crawl_id(self._asked_crawl, "wat")

    def once(self, find: Callable[["Trial"], Found]) -> Found:
        """A failure is remembered too, and is the same error each time."""
        if find not in self._found:
            try:
                self._found[find] = find(self)
            except TemporaryError as error:
                self._found[find] = InputError(f"{error}.")
            except InputError as error:
                self._found[find] = error
        found: Found = self._found[find]
        if isinstance(found, InputError):
            raise found
        return found

    def patience(self, name: str) -> PersonPatience:
        return _Haste(name)

    def first_lines(self, source: Source, parse: Callable[[Iterator[bytes]], Iterator[pa.RecordBatch]]) -> int:
        with closing(source.start(_STEP_BYTES, self.patience(source.name))) as chunks:
            try:
                return len(next(parse(chunks)))
            except UnusableFileError as error:
                raise InputError(f"{source.name} {error}.") from None
            except StopIteration:
                raise InputError(f"{source.name} has no lines.") from None


def _crawls(trial: Trial) -> str:
    crawls = trial.fresh.crawls()
    return f"It has {len(crawls):,}, of which {crawls[0].id} is the newest."


def _releases(trial: Trial) -> str:
    releases = trial.fresh.releases()
    return f"It has {len(releases):,}, of which {releases[0].id} is the newest."


def _model(trial: Trial) -> str:
    return f"It is on this machine, and whole: {find_model().digest[:12]}."


CRAWLS = Probe("The list of crawls", _crawls, "Give a crawl's id.")
RELEASES = Probe("The list of web graphs", _releases)
MODEL = Probe("The language model", _model, "CLD2 detects the languages of whole pages, unless a model was named.")
