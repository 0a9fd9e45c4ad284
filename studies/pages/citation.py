"""Citations of a chart. They pin its builds, so the reader finds the figures that were quoted."""

import re
from typing import NamedTuple

from studies.tables.basis import Basis
from studies.tables.description import describe_source, publication_of
from studies.tables.formatting import sentences
from studies.tables.selection import Selection

_TEX_ESCAPES = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}


class Citation(NamedTuple):
    text: str
    bibtex: str


def cite(basis: Basis, chart_name: str, title: str, url: str) -> Citation:
    build, builds = basis.build, basis.builds()
    year = max(one.manifest.made_on for one in builds)[:4]
    credits = (f"The counts are from {one.credit} ({one.url})." for one in map(publication_of, builds) if one)
    source = sentences(*dict.fromkeys([*map(describe_source, builds), *credits]))
    key = re.sub(r"\W+", "-", f"crawl-atlas-{build.name}-v{build.version}-{chart_name}")
    fields = {"author": "{Crawl Atlas}", "title": f"{{{_tex(title)}}}", "year": year, "note": _tex(source), "url": url}
    body = ",\n".join(f"  {name} = {{{value}}}" for name, value in fields.items())
    return Citation(f"Crawl Atlas ({year}). {title}. {source} {url}", f"@misc{{{key},\n{body}\n}}")


def _tex(text: str) -> str:
    return re.sub(r"[\\~^{}$&#_%]", lambda special: _TEX_ESCAPES.get(special[0], "\\" + special[0]), text)


def footer(selection: Selection) -> list[str]:
    """What must go wherever a chart goes."""
    return [*selection.caveats(), describe_source(selection.build)]
