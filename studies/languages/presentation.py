"""How language pairs are shown: which are in doubt, and when their shares are printed as Babel 2012 printed them."""

from collections.abc import Mapping
from typing import Any

from ingest.formats.language.codes import language_name
from studies.builds.reader import OpenBuild
from studies.languages import paper
from studies.languages.filters import PairFilters
from studies.languages.linking import Way
from studies.tables.basis import Basis
from studies.tables.presentation import Doubt, Presentation, thin_doubts


def present_pairs(basis: Basis, filters: PairFilters) -> Presentation:
    if chosen := basis.build.manifest.chosen_language:
        name = language_name(chosen)
        stray = Doubt(f"{name} pages", f"links from pages in {name} on the hosts of another language")
        if filters.way is Way.PAGES:
            stray = Doubt(
                f"chosen as {name}", f"links from pages that were chosen as {name}, but read as another language"
            )
        return Presentation(lambda row: thin_doubts(row) + [stray] * (row["source"] != chosen))
    if not paper.is_the_papers(basis.build):
        return Presentation(thin_doubts)
    if _has_the_papers_filters(basis.build, filters):
        formats = dict.fromkeys(["pair_share", "back_share"], paper.cut_percent)
        return Presentation(_suspicion, formats, paper.CUT_NOTE, [paper.CAVEAT])
    return Presentation(_suspicion, caveats=[paper.CAVEAT])


def present_languages(basis: Basis, _: PairFilters) -> Presentation:
    return Presentation(caveats=[paper.CAVEAT] if paper.is_the_papers(basis.build) else [])


def _suspicion(pair: Mapping[str, Any]) -> list[Doubt]:
    return [paper.CHARSET_ERROR] if paper.is_suspect(pair) else []


def _has_the_papers_filters(build: OpenBuild, filters: PairFilters) -> bool:
    def deciding(one: PairFilters) -> tuple[object, ...]:
        """The others only choose among the paper's cells."""
        return one.measure, one.min_share, one.min_count, one.exclude, one.same

    presets = [PairFilters.read(values, build) for values in (paper.MATRIX_FILTERS, paper.TABLE_FILTERS)]
    return deciding(filters) in map(deciding, presets)
