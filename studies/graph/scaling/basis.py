"""Choosing a scaling study, and reading what it has measured so far."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import cast

from django.db.models import Q
from django.utils.functional import cached_property

from ingest.jobs.model import ACTIVE, State
from studies.builds.errors import NotInDataError, NotInVersionError
from studies.graph.scaling.requests import why_no_study
from studies.models import Measurement, Study
from studies.tables.basis import Basis
from studies.tables.fields import optional_integer_field
from studies.tables.parameters import Parameters
from studies.versions.access import Index, open_study


@dataclass(frozen=True)
class OneStudy(Parameters):
    study: int | None = optional_integer_field(
        "Study",
        "The study's number. By default, the latest that staff or a command ran or, if there is none, a visitor's.",
    )


@dataclass(frozen=True)
class MeasuredStudy(Basis):
    """A study and the build that it ran on, which may no longer be the latest."""

    study: Study
    is_named: bool  # the reader gave its number

    def recorded_columns(self, table: str) -> dict[str, str] | None:
        if table == "forecasts":  # which are worked out as they are today, so older definitions would be false
            return None
        if self.study.is_first_edition:  # its build recorded them
            return super().recorded_columns(table)
        return cast("dict[str, str] | None", self.study.columns.get(table))

    def pins(self) -> dict[str, str]:
        return super().pins() | {"study": str(self.study.pk)}

    def can_be_pinned(self) -> bool:
        return self.study.state == State.DONE

    def is_permanent(self) -> bool:
        return self.is_named and self.can_be_pinned()

    @cached_property
    def measurements(self) -> list[Measurement]:
        return list(self.study.measurements.all())

    @property
    def largest_sample(self) -> Measurement | None:
        """That of the first repeat, once it has been measured."""
        return next((m for m in self.measurements if (m.files, m.repeat) == (self.study.size_list[-1], 1)), None)

    def series(self, figure: str) -> dict[int, list[float]]:
        """A figure's values over the repeats, by size."""
        values = defaultdict(list)
        for measurement in self.measurements:
            if measurement.figures[figure] is not None:
                values[measurement.files].append(measurement.figures[figure])
        return values

    def means(self, figure: str) -> dict[int, float]:
        return {files: sum(values) / len(values) for files, values in self.series(figure).items()}


def measured_study(index: Index, chosen: OneStudy) -> MeasuredStudy:
    study = _find_study(index, chosen.study)
    return MeasuredStudy(replace(index, build=study.build), study, is_named=chosen.study is not None)


def newer_study(index: Index, chosen: OneStudy) -> MeasuredStudy:
    """For the tables that a study of the first edition lacks."""
    measured = measured_study(index, chosen)
    if (study := measured.study).is_first_edition:
        raise NotInVersionError(
            f"The answer is not in this version: study {study.pk} ran before it was measured. Run it again from its "
            f"page, or with `crawl-atlas study {index.dataset} --sizes {study.sizes} --repeats {study.repeats} "
            f"--seed {study.seed} --level {study.level}`."
        )
    return measured


def _find_study(index: Index, number: int | None) -> Study:
    if number:
        return open_study(index, number)
    builds = Q(build=index.build) if index.pinned else Q(build=index.build) | Q(build__withheld=False)
    studies = Study.objects.filter(builds, build__dataset=index.dataset).select_related("build__dataset")
    version = f"Version {index.version} of " if index.pinned else ""
    endorsed, visitors = studies.exclude(endorsed_at=None), studies.filter(endorsed_at=None)
    for candidates in (endorsed.order_by("endorsed_at"), visitors.order_by("pk")):
        if study := candidates.filter(state=State.DONE).last() or candidates.filter(state__in=ACTIVE).last():
            return study
    if ended := studies.order_by("pk").last():
        raise NotInDataError(
            f"{version}{index.dataset} has no finished scaling study: study {ended.pk} ended as {ended.state}."
        )
    raise NotInDataError(why_no_study(index) or f"{version}{index.dataset} has no scaling study yet. Run one first.")
