"""Which links between languages are returned, and which go one way."""

from dataclasses import dataclass, replace
from functools import partial

from studies.builds.reader import OpenBuild
from studies.crawl.needs import HAS_LANGUAGES, HAS_OTHER_LANGUAGES
from studies.languages.coverage import coverage_caveats
from studies.languages.filters import OneLinkFilters
from studies.languages.limits import RETURNED_WITHIN
from studies.languages.measured import read_languages
from studies.languages.presentation import present_pairs
from studies.languages.tables import LANGUAGE_PAIRS, SOURCE, TARGET
from studies.tables.basis import Basis
from studies.tables.declaration import NOT_IN_DATA, Column, Query, Table, Unit
from studies.tables.fields import choice_field, language_field
from studies.tables.filters import Condition


@dataclass(frozen=True)
class ReturnFilters(OneLinkFilters):
    involving: str = language_field("Involving", "Only rows with this language at one end, whatever the focus.")
    returned: str = choice_field(
        "Returned",
        "Only the returned pairs, or only the others.",
        [("", "Both"), ("1", "Returned"), ("0", "One way")],
    )

    def conditions(self, build: OpenBuild) -> dict[str, Condition]:
        if not self.involving:
            return super().conditions(build)
        codes = {"involving": self.covered(build, [self.involving])}
        involving = Condition("list_has_any([source, target], $involving::VARCHAR[])", codes)
        return super().conditions(build) | {"involving": involving}


def _returned(basis: Basis, filters: ReturnFilters) -> Query:
    """A pair that fails the filters is no return, as in the paper. From and To only choose among the rows.

    A pair is neither returned nor one way unless the links of both its languages were read.
    """
    pairs = filters.way.of("language_pairs")
    passing = replace(filters, source="", target="").condition(basis.build).applied_to(pairs)
    condition = filters.condition(basis.build)
    if filters.returned:
        basis.build.require(HAS_OTHER_LANGUAGES)
        condition &= Condition("returned = $returned", {"returned": filters.returned == "1"})
    chosen = condition.applied_to("judged")
    sql = f"""
        WITH passing AS ({passing.sql}),
        both_ways AS (
            SELECT
                there.*,
                list_has_all($read::VARCHAR[], [there.source, there.target]) AS is_read,
                if(is_read, coalesce(back.pairs, 0), NULL) AS back_pairs,
                if(is_read, coalesce(back.pair_share, 0), NULL) AS back_share,
                (there.target, there.source) IN (SELECT (source, target) FROM passing) AS back_passes
            FROM passing AS there
            LEFT JOIN {pairs} AS back ON back.source = there.target AND back.target = there.source
            WHERE there.source <> there.target
        ),
        judged AS (
            SELECT *,
                if(is_read, back_passes AND {RETURNED_WITHIN} * back_share >= pair_share, NULL) AS returned
            FROM both_ways
            WHERE NOT (is_read AND back_passes) OR {RETURNED_WITHIN} * pair_share >= back_share
        )
        {chosen.sql}
    """
    return Query(sql, {**chosen.arguments, "read": read_languages(basis.build, filters.way)})


_if_both_read = partial(Column, need=HAS_OTHER_LANGUAGES, blank=NOT_IN_DATA)

RETURNED_PAIRS = Table(
    "returned-pairs",
    "Returned and one-way pairs",
    f"A pair is returned if both directions pass the filters, and neither share is over {RETURNED_WITHIN} times the "
    "other. Otherwise it goes one way, and is listed in that direction only. It is neither if one side was not read.",
    [
        SOURCE,
        TARGET,
        *map(LANGUAGE_PAIRS.column, ["pairs", "pair_share"]),
        _if_both_read(
            "back_pairs",
            Unit.COUNT,
            "The links in the other direction. Empty if they were not read.",
            label="links back",
        ),
        _if_both_read(
            "back_share",
            Unit.PERCENT,
            "Of the linked language's own links to hosts of known language, the share that goes back. Empty if they "
            "were not read.",
            label="share back",
        ),
        _if_both_read(
            "returned",
            Unit.FLAG,
            f"Whether both directions pass the filters, and neither share is over {RETURNED_WITHIN} times the other. "
            "Empty if one direction was not read.",
        ),
        LANGUAGE_PAIRS.column("thin"),
    ],
    order="pairs DESC, source, target",
    query=_returned,
    parameters=ReturnFilters,
    need=HAS_LANGUAGES,
    reads=["language_pairs", "languages"],
    row_subject=LANGUAGE_PAIRS.row_subject,
    caveats=coverage_caveats,
    present=present_pairs,
)
