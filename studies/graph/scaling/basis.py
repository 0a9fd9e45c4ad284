"""Choosing a scaling run, and reading what it has measured so far."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.utils.functional import cached_property

from ingest import storage
from studies.builds.errors import LostFileError, NotInDataError, NotInVersionError
from studies.builds.reader import FoundRun, OpenBuild
from studies.builds.runs import Measurement, Run, read_finished_run, read_run, read_samples
from studies.tables.basis import Basis
from studies.tables.fields import optional_integer_field
from studies.tables.formatting import counted, listed
from studies.tables.parameters import Parameters


@dataclass(frozen=True)
class OneStudy(Parameters):
    study: int | None = optional_integer_field(
        "Study",
        "The study's number. By default, the latest that staff or a command ran or, if there is none, a visitor's.",
    )


@dataclass(frozen=True)
class MeasuredRun(Basis):
    """A run and the build that it ran on, which may no longer be the latest."""

    found: FoundRun
    is_named: bool  # the reader gave its number

    def recorded_columns(self, table: str) -> dict[str, str] | None:
        if table == "forecasts":  # which are worked out as they are today, so older definitions would be false
            return None
        return self.run.columns.get(table)

    def pins(self) -> dict[str, str]:
        return super().pins() | {"study": str(self.found.number)}

    def can_be_pinned(self) -> bool:
        return self.found.awaited is None and self.run.measured == self.run.sample_count

    def is_permanent(self) -> bool:
        return self.is_named and self.can_be_pinned()

    @cached_property
    def run(self) -> Run:
        if self.found.awaited:
            return read_run(self.found.folder, self.found.awaited)
        with self._explaining_loss():
            return read_finished_run(self.found.folder)

    @cached_property
    def measurements(self) -> list[Measurement]:
        with self._explaining_loss():
            return read_samples(self.found.folder, self.run.measured)

    def file(self, name: str) -> bytes:
        with self._explaining_loss():
            return storage.read(f"{self.found.folder}/{name}")

    @contextmanager
    def _explaining_loss(self) -> Iterator[None]:
        try:
            yield
        except FileNotFoundError:
            raise LostFileError(
                f"Storage lacks files of study {self.found.number}. Restore them from a backup, or delete the study "
                "and run it again."
            ) from None

    @property
    def sizes_in_words(self) -> str:
        *smaller, largest = self.run.sizes
        return listed([*(f"{size:,}" for size in smaller), counted(largest, "file")])

    @property
    def largest_sample(self) -> Measurement | None:
        """That of the first repeat, once it has been measured."""
        return self.sample(self.run.sizes[-1], 1)

    def sample(self, files: int, repeat: int) -> Measurement | None:
        return next((m for m in self.measurements if (m.files, m.repeat) == (files, repeat)), None)

    def series(self, figure: str) -> dict[int, list[float]]:
        """A figure's values over the repeats, by size."""
        return by_size((m.files, m.figures[figure]) for m in self.measurements if m.figures[figure] is not None)

    def means(self, figure: str) -> dict[int, float]:
        return {files: sum(values) / len(values) for files, values in self.series(figure).items()}


def by_size(values: Iterable[tuple[int, float]]) -> dict[int, list[float]]:
    """Gathers the repeats' values, each of which comes with its sample's number of files."""
    gathered = defaultdict(list)
    for files, value in values:
        gathered[files].append(value)
    return gathered


def finished_studies(build: OpenBuild) -> Iterator[MeasuredRun]:
    """Those of this very version, the leading one first."""
    return (measured_run(build, OneStudy(study=one.number)) for one in reversed(build.finished_runs()))


def measured_run(build: OpenBuild, chosen: OneStudy, results: str = "") -> MeasuredRun:
    """`results` are wanted of it, where a run may lack them."""
    if not (found := build.find_run(chosen.study)):
        version = f"Version {build.version} of " if build.pinned else ""
        raise NotInDataError(f"{version}{build.name} has no scaling study yet. Run one first.")
    measured = MeasuredRun(found.build, found, is_named=chosen.study is not None)
    if results and results in (run := measured.run).lacks:
        raise NotInVersionError(
            f"The answer is not in this version: study {found.number} ran before it was measured. Run it again from "
            f"its page, or with `crawl-atlas study {build.name} {' '.join(run.options)}`."
        )
    return measured
