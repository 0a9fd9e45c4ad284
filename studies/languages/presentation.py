"""How language pairs are shown: which are in doubt, and when their shares are printed as Babel 2012 printed them."""

from collections.abc import Mapping
from typing import Any

from studies.languages import paper
from studies.languages.filters import PairFilters
from studies.tables.presentation import THIN, Doubt, Presentation

# The others only choose among the paper's cells.
_FILTERS_OF_THE_PAPER = ("measure", "min_share", "min_count", "exclude", "same")


def present_pairs(filters: PairFilters) -> Presentation:
    if not paper.is_the_papers(filters.index):
        return Presentation(lambda row: [THIN] if row["thin"] else [])
    if _has_the_papers_filters(filters):
        return Presentation(_suspicion, {"pair_share": paper.cut_percent}, paper.CUT_NOTE, [paper.CAVEAT])
    return Presentation(_suspicion, caveats=[paper.CAVEAT])


def present_languages(filters: PairFilters) -> Presentation:
    return Presentation(caveats=[paper.CAVEAT] if paper.is_the_papers(filters.index) else [])


def _suspicion(pair: Mapping[str, Any]) -> list[Doubt]:
    return [paper.CHARSET_ERROR] if paper.is_suspect(pair) else []


def _has_the_papers_filters(filters: PairFilters) -> bool:
    presets = [PairFilters(values, filters.index) for values in (paper.MATRIX_FILTERS, paper.TABLE_FILTERS)]
    return any(
        preset.is_valid() and all(preset.get(name) == filters.get(name) for name in _FILTERS_OF_THE_PAPER)
        for preset in presets
    )
