"""A chart's caption on a page: a line above it, a line under it, and notes that unfold."""

import re
from collections import defaultdict
from typing import NamedTuple

from explorer.exports.citation import footer
from studies.builds.reader import OpenBuild
from studies.charts.declaration import Drawing
from studies.comparison.trends.points import Point, in_order
from studies.crawl.description import describe_dates, describe_size, describe_types
from studies.languages import paper
from studies.tables.formatting import DRAWN, PAIRS_SHOWN, listed, sentences
from studies.tables.selection import Selection

# The next may start with a host's name, in lower case. What someone typed stands in quotes.
_BETWEEN_SENTENCES = re.compile(r"(?<=\.) (?![^“]*”)")


class Caption(NamedTuple):
    lead: str
    left_out: str  # what the chart does not draw
    source: str
    notes: list[str]  # the last is the source in full


def make_caption(drawing: Drawing, selection: Selection) -> Caption:
    lead, left_out, rest = split_note(drawing.note)
    *caveats, source = footer(selection)
    notes = [rest, " ".join(caveats), source]
    return Caption(lead, left_out, _short_source(selection.basis.builds()), list(filter(None, notes)))


def split_note(note: str) -> tuple[str, str, str]:
    """Its first sentence, those that say what is left out, and the rest."""
    lead, *others = _BETWEEN_SENTENCES.split(note)
    left_out = [sentence for sentence in others if sentence.startswith((DRAWN, PAIRS_SHOWN))]
    return lead, sentences(*left_out), sentences(*(sentence for sentence in others if sentence not in left_out))


def split_first_sentence(text: str) -> tuple[str, str]:
    first, *rest = _BETWEEN_SENTENCES.split(text, maxsplit=1)
    return first, "".join(rest)


def _short_source(builds: list[OpenBuild]) -> str:
    first, *others = points = in_order(builds)
    if others:
        by_source = defaultdict(list)
        for point in points:
            by_source[_source(point.build)].append(str(point))
        stated = [f"{listed(names)}: from {source}." for source, names in by_source.items()]
    else:
        stated = [f"{describe_size(first.build)}, {_dates(first)}, from {_source(first.build)}."]
    is_provisional = any(build.version is None for build in builds)
    types = dict.fromkeys(map(describe_types, builds))
    return sentences(*stated, *types, "Provisional: still being read." if is_provisional else "")


def _dates(point: Point) -> str:
    return describe_dates(point.build) or (f"dated {point.date}" if point.date else "undated")


def _source(build: OpenBuild) -> str:
    return paper.CREDIT if paper.is_the_papers(build) else build.manifest.provenance.source
