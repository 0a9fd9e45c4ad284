"""How far the top domains of each sample are those of the whole graph."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from statistics import StatisticsError, correlation

import numpy as np

from studies.builds.errors import NotInDataError, NotInVersionError
from studies.builds.reader import OpenBuild
from studies.charts.declaration import Chart, Drawing
from studies.charts.lines import Axis, Point, lines
from studies.crawl.needs import HAS_WEB_RANKS
from studies.graph.limits import COMPARED_DOMAINS
from studies.graph.scaling.basis import MeasuredRun, OneStudy, by_size, measured_run
from studies.graph.scaling.charts import FILES_AXIS, explain_repeats, mean_points
from studies.graph.scaling.leaders import COMPARED
from studies.graph.scaling.tables import FILES, REPEAT, describe_setup, study_table
from studies.tables.declaration import Column, Query, Row, Unit
from studies.tables.fields import choice_field, integer_field
from studies.tables.formatting import DRAWN, counted, percent, sentences, with_remarks
from studies.tables.reading import fetch_once
from studies.tables.selection import Selection

ENOUGH = 80  # percent of overlap

_NOT_ALL = (
    "An overlap of 100% is not expected: the whole graph has links of every kind, such as images, scripts and "
    "redirects, and a sample has only hyperlinks."
)
_SHARES = {"found": "Found", "overlap": "Overlap"}


@dataclass(frozen=True)
class TopList(OneStudy):
    top: int = integer_field(
        "Top domains", "The length of the two top lists that are compared.", 100, least=1, most=COMPARED_DOMAINS
    )


@dataclass(frozen=True)
class AgreementOptions(TopList):
    show: str = choice_field(
        "Show", "What to draw.", [("shares", "Shares of the top list"), ("correlation", "Rank correlation")]
    )


def _compared_run(build: OpenBuild, chosen: TopList) -> MeasuredRun:
    measured = measured_run(build, chosen)
    study = f"study {measured.found.number}"
    if measured.run.level != "domain":
        raise NotInDataError(f"The answer is not in this data: {study} is of hosts, and the ranks are of domains.")
    if not measured.build.has(HAS_WEB_RANKS):
        raise NotInVersionError(f"The answer is not in this version. {_run_again(build, measured)}")
    return measured


def _run_again(build: OpenBuild, measured: MeasuredRun) -> str:
    return (
        f"Study {measured.found.number} ran on {measured.build.full_name}, which has no ranks. To hold its samples "
        f"against the whole graph, run it again: `crawl-atlas study {build.name} {' '.join(measured.run.options)}`."
    )


def advise_new_study(build: OpenBuild) -> str:
    """For a build that has just got its ranks."""
    with suppress(NotInDataError):
        measured = measured_run(build, OneStudy())
        if measured.run.level == "domain" and not measured.build.has(HAS_WEB_RANKS):
            return _run_again(build, measured)
    return ""


def _reference(measured: MeasuredRun, chosen: TopList) -> tuple[int, int]:
    """Its length, and how many domains belong in it but are not among those whose ranks were fetched."""
    rows = fetch_once(measured.build, Query(f"FROM {COMPARED} WHERE pagerank_rank NOT NULL ORDER BY pagerank_rank"))
    best = [row["pagerank_rank"] for row in rows if not row["is_asset"]][: chosen.top]
    last = max(best, default=0)
    return len(best), max(0, last - sum(row["pagerank_rank"] <= last for row in rows))


def _agreement(measured: MeasuredRun, chosen: TopList) -> Iterator[Row]:
    top, _ = _reference(measured, chosen)
    for sample in measured.measurements if top else ():
        found = [(own_place, rank) for place, own_place, rank in sample.leaders if place <= top]
        yield {
            "files": sample.files,
            "repeat": sample.repeat,
            "top": top,
            "found": 100 * len(found) / top,
            "overlap": 100 * sum(0 < own_place <= top for own_place, _ in found) / top,
            "correlation": _spearman([rank for _, rank in found]),
        }


def _spearman(ranks: Sequence[int]) -> float | None:
    """With the order in which they come. Ties get their mean place. SciPy's takes half a second to import."""
    ascending = np.sort(ranks)
    places = (np.searchsorted(ascending, ranks, "left") + np.searchsorted(ascending, ranks, "right")) / 2
    try:
        return correlation(range(len(ranks)), places.tolist())
    except StatisticsError:
        return None


def _caveats(measured: MeasuredRun, chosen: TopList) -> list[str]:
    manifest, (top, unfetched) = measured.build.manifest, _reference(measured, chosen)
    held = manifest.ranking.held if manifest.ranking else 0
    remarks = [
        describe_setup(measured),
        f"The whole graph is Common Crawl's {manifest.provenance.ranks}. Both top lists are by PageRank, and leave out "
        "the domains on the asset list, which serve scripts, fonts and images. A tie at the end of a sample's list is "
        "cut in order of name.",
        _NOT_ALL,
        f"Its ranks give a top list of only {counted(top, 'domain')}." * (top < chosen.top),
        f"The whole graph's list passes over {counted(unfetched, 'place')} by PageRank, since it can hold only the "
        f"domains among the top {held:,} by harmonic centrality." * bool(unfetched),
        "This dataset is no random sample of a crawl, so its top domains need not be the web's."
        * bool(manifest.provenance.slice or not (manifest.is_sample or manifest.provenance.crawl)),
    ]
    return list(filter(None, remarks))


RANK_AGREEMENT = replace(
    study_table(
        "rank-agreement",
        "Agreement with the whole graph",
        "How far the top domains of each sample are those of Common Crawl's graph of the whole web.",
        [
            FILES,
            REPEAT,
            Column("top", Unit.COUNT, "The length of the two top lists."),
            Column("found", Unit.PERCENT, "Of the whole graph's top domains, the share that the sample holds at all."),
            Column(
                "overlap", Unit.PERCENT, "Of the whole graph's top domains, the share in the sample's own top list."
            ),
            Column(
                "correlation",
                Unit.NUMBER,
                "Spearman's rank correlation between the two graphs' PageRanks, over the top domains that the sample "
                "holds: 1 for the same order, and -1 for the reverse. It needs two that are not tied.",
                blank="–",
            ),
        ],
        _agreement,
        TopList,
    ),
    further_need=HAS_WEB_RANKS,
    reads=[COMPARED],
    rests_on=_compared_run,
    caveats=_caveats,
)


def describe_agreement(selection: Selection[TopList, MeasuredRun]) -> str:
    """Only a size whose repeats have all been measured can be said to be enough."""
    rows, run = selection.rows(sort=""), selection.basis.run
    overlaps = by_size((row["files"], row["overlap"]) for row in rows)
    if not (least := {files: min(values) for files, values in overlaps.items() if len(values) == run.repeats}):
        return ""
    aim = f"an overlap of {ENOUGH}% with the whole graph's top {rows[0]['top']:,}"
    aim += " in every repeat" if run.repeats > 1 else " in the study's one repeat"
    if not (enough := [files for files in least if least[files] >= ENOUGH]):
        sizes = "these sizes" if len(least) == len(run.sizes) else "the sizes that are measured so far"
        low, high = (percent(end(overlaps[max(least)])) for end in (min, max))
        reached = f"At {counted(max(least), 'file')} it is {low if low == high else f'{low} to {high}'}."
        return with_remarks(f"None of {sizes} gives {aim}. {reached}", _NOT_ALL)
    relapse = next((files for files in least if files > enough[0] and files not in enough), None)
    is_one_sample = run.repeats > 1 and enough[0] == selection.basis.build.facts["whole_shards"]
    return with_remarks(
        f"{counted(enough[0], 'file gives', 'files give')} {aim}.",
        "But the dataset has no more files, so those repeats are all the same sample." * is_one_sample,
        f"At {counted(relapse, 'file')} it falls below that again." if relapse else "",
        _NOT_ALL,
    )


def _draw(selection: Selection[AgreementOptions, MeasuredRun]) -> Drawing:
    rows, measured = selection.rows(sort=""), selection.basis
    best = f"the whole graph's top {_reference(measured, selection.parameters)[0]:,}"

    def series(column: str) -> dict[int, list[float]]:
        return by_size((row["files"], row[column]) for row in rows if row[column] is not None)

    if selection.parameters.show == "correlation":
        title, y = f"Whether a sample orders {best} alike", Axis("Rank correlation")
        note = "Spearman's correlation of PageRanks, over those that the sample holds: 1 is the same order."
        points = mean_points("Correlation", series("correlation"))
    else:
        title, y = f"How much of {best} a sample finds", Axis("Top domains, %")
        note = "Found is the share of them that the sample holds at all, and overlap the share in its own top list."
        points = [point for column, label in _SHARES.items() for point in mean_points(label, series(column), percent)]
        ends = sorted({end(series("found")) for end in (min, max) if rows})
        points += [Point(f"{ENOUGH}% overlap", files, ENOUGH, dashed=True) for files in ends]
    note = sentences(note, f"{DRAWN} the samples against Common Crawl's {measured.build.manifest.provenance.ranks}.")
    return lines(title, sentences(note, explain_repeats(measured)), points, FILES_AXIS, y, measured.run.sizes)


AGREEMENT = Chart(
    "rank-agreement",
    "How far each sample's top domains are the whole graph's.",
    RANK_AGREEMENT,
    _draw,
    AgreementOptions,
)
