"""A chart's caption on a page: a line above it, a line under it, and notes that unfold."""

import re
from collections import defaultdict
from typing import NamedTuple

from studies.builds.reader import OpenBuild
from studies.charts.declaration import Drawing
from studies.pages.citation import footer, say_if_packed
from studies.tables.basis import Basis
from studies.tables.description import (
    date_of,
    describe_caveats,
    describe_dates,
    describe_size,
    publication_of,
    quoted_title,
)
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
    return Caption(lead, left_out, _short_source(selection.basis), list(filter(None, notes)))


def split_note(note: str) -> tuple[str, str, str]:
    """Its first sentence, those that say what is left out, and the rest."""
    lead, *others = _BETWEEN_SENTENCES.split(note)
    left_out = [sentence for sentence in others if sentence.startswith((DRAWN, PAIRS_SHOWN))]
    return lead, sentences(*left_out), sentences(*(sentence for sentence in others if sentence not in left_out))


def _short_source(basis: Basis) -> str:
    builds = basis.builds()
    if len(legend := basis.legend()) > 1:
        by_source = defaultdict(list)
        for build, name in legend:
            by_source[_source(build)].append(name)
        stated = [f"{listed(names)}: from {source}." for source, names in by_source.items()]
    else:
        title = f"{quoted_title(basis.build)}: " * bool(basis.build.about.title)
        stated = [f"{title}{describe_size(basis.build)}, {_dates(basis.build)}, from {_source(basis.build)}."]
    is_provisional = any(build.version is None for build in builds)
    caveats = dict.fromkeys(map(describe_caveats, builds))
    return sentences(*stated, *caveats, say_if_packed(basis), "Provisional: still being read." * is_provisional)


def _dates(build: OpenBuild) -> str:
    return describe_dates(build) or (f"dated {date}" if (date := date_of(build)) else "undated")


def _source(build: OpenBuild) -> str:
    return published.credit if (published := publication_of(build)) else build.manifest.provenance.source
