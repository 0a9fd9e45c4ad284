"""Choosing a study, and reading what it has measured so far."""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from typing import Any

from ingest.jobs.model import ACTIVE, State
from studies.graph.forecasts.model_ranking import Ranking, rank_models
from studies.index.errors import NotFoundError, NotInDataError
from studies.models import Measurement, Study
from studies.tables.formatting import counted
from studies.tables.parameters import Parameters, choice_field, integer_field

DEFAULT_REACH = 16  # times the largest size
WHOLE_CRAWL_FILES = 100_000  # for a dataset that does not know its crawl's size

GROWTH_MEASURES = {
    "edges": "Edges",
    "vertices": "Vertices",
    "crawled": "Crawled vertices",
    "density": "Density",
    "weak_components": "Weak components",
    "largest_weak": "Largest weak component",
    "strong_components": "Strong components",
    "largest_strong": "Largest strong component",
    "communities": "Communities",
}
SITE_MEASURES = {"in_degree": "In-degree", "out_degree": "Out-degree", "pagerank": "PageRank"}


class OneStudy(Parameters):
    study = integer_field(
        "Study",
        "The study's number. By default, the latest that staff or a command ran or, if there is none, a visitor's.",
        least=1,
    )

    def clean(self) -> dict[str, Any]:
        if "study" in self.cleaned_data:
            self.chosen = self._find_study()
            self.index = replace(self.index, build=self.chosen.build)
        return self.cleaned_data

    def _find_study(self) -> Study:
        studies = Study.objects.filter(build__dataset=self.index.dataset).select_related("build")
        if self.index.pinned:
            studies = studies.filter(build=self.index.build)
        version = f"Version {self.index.version} of " if self.index.pinned else ""
        if number := self.get("study"):
            if study := studies.filter(pk=number).first():
                return study
            raise NotFoundError(f"{version}{self.index.dataset} has no study {number}.")
        endorsed, visitors = studies.exclude(endorsed_at=None), studies.filter(endorsed_at=None)
        for candidates in (endorsed.order_by("endorsed_at"), visitors.order_by("pk")):
            if study := candidates.filter(state=State.DONE).last() or candidates.filter(state__in=ACTIVE).last():
                return study
        if ended := studies.order_by("pk").last():
            raise NotInDataError(
                f"{version}{self.index.dataset} has no finished scaling study: study {ended.pk} ended as {ended.state}."
            )
        raise NotInDataError(f"{version}{self.index.dataset} has no scaling study yet. Run one first.")

    def pins(self) -> dict[str, str]:
        return super().pins() | {"study": str(self.chosen.pk)}

    def can_be_pinned(self) -> bool:
        return self.chosen.state == State.DONE

    def is_permanent(self) -> bool:
        return bool(self.get("study")) and self.can_be_pinned()

    def caveats(self) -> list[str]:
        study = self.chosen
        setup = f"Study {study.pk}: {study.level} graph, {counted(study.repeats, 'repeat')}, seed {study.seed}."
        return [setup if study.state == State.DONE else f"{setup} It is not finished."]

    @cached_property
    def measurements(self) -> list[Measurement]:
        return list(self.chosen.measurements.all())

    def series(self, figure: str) -> dict[int, list[float]]:
        """A figure's values over the repeats, by size."""
        values = defaultdict(list)
        for measurement in self.measurements:
            if measurement.figures[figure] is not None:
                values[measurement.files].append(measurement.figures[figure])
        return values

    def means(self, figure: str) -> dict[int, float]:
        return {files: sum(values) / len(values) for files, values in self.series(figure).items()}

    def ranking(self, figure: str) -> Ranking:
        means = self.means(figure)
        return rank_models(list(means), list(means.values()))


class Growth(OneStudy):
    measure = choice_field("Measure", "One measure only.", [("", "All"), *GROWTH_MEASURES.items()])

    def measures(self) -> list[str]:
        return [self.get("measure")] if self.get("measure") else list(GROWTH_MEASURES)


class Forecasting(Growth):
    to = integer_field(
        "Forecast to, files",
        f"By default {DEFAULT_REACH} times the largest size. At most the whole crawl.",
        least=1,
    )

    def clean(self) -> dict[str, Any]:
        super().clean()
        if self.errors:
            return self.cleaned_data
        largest = self.chosen.size_list[-1]
        whole = max(self.index.dataset.crawl_files or WHOLE_CRAWL_FILES, largest)
        if self.get("to") is None:
            self.cleaned_data["to"] = min(DEFAULT_REACH * largest, whole)
        elif not largest <= self.get("to") <= whole:
            self.add_error("to", f"It must be from {largest:,} to {whole:,}.")
        return self.cleaned_data


class TopSites(OneStudy):
    measure = choice_field("Measure", "One measure only.", [("", "All"), *SITE_MEASURES.items()])


class Degrees(OneStudy):
    direction = choice_field("Degree", "One direction only.", [("", "Both"), ("in", "In"), ("out", "Out")])
