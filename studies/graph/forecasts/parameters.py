"""Which measure to fit, and how far to forecast it."""

from dataclasses import dataclass

from studies.graph.scaling.basis import MeasuredRun, OneStudy
from studies.tables.fields import choice_field, optional_integer_field

DEFAULT_REACH = 16  # times the largest size
WHOLE_CRAWL_FILES = 100_000  # for a dataset that does not know its crawl's size
_ALL_FILES = ", which is all the files of the crawl"

GROWTH_MEASURES = {
    "edges": "Links",
    "vertices": "Sites",
    "crawled": "Sites read",
    "density": "Density",
    "weak_components": "Weak components",
    "largest_weak": "Largest weak component",
    "strong_components": "Strong components",
    "largest_strong": "Largest strong component",
    "communities": "Communities",
}


@dataclass(frozen=True)
class Growth(OneStudy):
    foremost = ("measure", "to")

    measure: str = choice_field("Measure", "One measure only.", [("", "All"), *GROWTH_MEASURES.items()])

    def measures(self) -> list[str]:
        return [self.measure] if self.measure else list(GROWTH_MEASURES)


@dataclass(frozen=True)
class Forecasting(Growth):
    to: int | None = optional_integer_field(
        "Forecast to, files", f"By default {DEFAULT_REACH} times the largest size. At most the whole crawl."
    )

    def reach(self, measured: MeasuredRun) -> int:
        """The size at which the forecast ends. Its default and its limits depend on the study."""
        largest = measured.run.sizes[-1]
        crawl_files = measured.build.manifest.crawl_files
        whole = max(crawl_files or WHOLE_CRAWL_FILES, largest)
        if self.to is None:
            return min(DEFAULT_REACH * largest, whole)
        if not largest <= self.to <= whole:
            raise self.refusal("to", f"It must be from {largest:,} to {whole:,}{_ALL_FILES if crawl_files else ''}.")
        return self.to
