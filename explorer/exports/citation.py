"""Citations of a chart. They pin its builds, so the reader finds the figures that were quoted."""

import re
from typing import NamedTuple

from studies.crawl.description import describe_source
from studies.languages import paper
from studies.tables.basis import Basis
from studies.tables.formatting import sentences
from studies.tables.selection import Selection

_TEX_ESCAPES = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}


class Citation(NamedTuple):
    text: str
    bibtex: str


def cite(basis: Basis, chart_name: str, title: str, url: str) -> Citation:
    index, indexes = basis.index, basis.indexes()
    year = max(one.build.finished_at.year for one in indexes if one.build and one.build.finished_at)
    credit = f"The counts are from {paper.CREDIT} ({paper.URL})." * any(map(paper.is_the_papers, indexes))
    source = sentences(*dict.fromkeys(map(describe_source, indexes)), credit)
    key = re.sub(r"\W+", "-", f"crawl-atlas-{index.dataset}-v{index.version}-{chart_name}")
    fields = {"author": "{Crawl Atlas}", "title": f"{{{_tex(title)}}}", "year": year, "note": _tex(source), "url": url}
    body = ",\n".join(f"  {name} = {{{value}}}" for name, value in fields.items())
    return Citation(f"Crawl Atlas ({year}). {title}. {source} {url}", f"@misc{{{key},\n{body}\n}}")


def _tex(text: str) -> str:
    return re.sub(r"[\\~^{}$&#_%]", lambda special: _TEX_ESCAPES.get(special[0], "\\" + special[0]), text)


def footer(selection: Selection) -> list[str]:
    """What must go wherever a chart goes."""
    return [*selection.caveats(), describe_source(selection.index)]
