"""A chart's caption on a page: a line above it, a line under it, and notes that unfold."""

import re
from typing import NamedTuple

from explorer.exports.citation import footer
from studies.charts.declaration import Drawing
from studies.crawl.description import describe_size
from studies.index.versions import Index
from studies.tables.formatting import sentences
from studies.tables.selection import Selection


class Caption(NamedTuple):
    lead: str
    source: str
    notes: list[str]  # the last is the source in full


def make_caption(drawing: Drawing, selection: Selection) -> Caption:
    lead, rest = split_first_sentence(drawing.note)
    *caveats, source = footer(selection)
    notes = [rest, " ".join(caveats), source]
    return Caption(lead, _short_source(selection.basis.indexes()), list(filter(None, notes)))


def split_first_sentence(text: str) -> tuple[str, str]:
    """The next may start with a host's name, in lower case. What someone typed stands in quotes."""
    first, *rest = re.split(r"(?<=\.) (?![^“]*”)", text, maxsplit=1)
    return first, "".join(rest)


def _short_source(indexes: list[Index]) -> str:
    first = indexes[0]
    is_synthetic = any(index.dataset.synthetic for index in indexes)
    is_provisional = any(index.version is None for index in indexes)
    if indexes[1:]:
        stated = f"From {len(indexes)} datasets or versions{', with synthetic data' if is_synthetic else ''}."
    else:
        stated = f"{describe_size(first)}, from {first.manifest.provenance.source}."
    return sentences(stated, "Provisional: still being read." if is_provisional else "")
