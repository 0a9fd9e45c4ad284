"""Citations of a chart. They pin its build, so the reader finds the figures that were quoted."""

import re
from typing import NamedTuple

from studies.crawl.description import describe_source
from studies.index.versions import Index

_TEX_ESCAPES = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}


class Citation(NamedTuple):
    text: str
    bibtex: str


def cite(index: Index, chart_name: str, title: str, url: str) -> Citation:
    assert index.build
    assert index.build.finished_at
    year, source = index.build.finished_at.year, describe_source(index)
    key = re.sub(r"\W+", "-", f"crawl-atlas-{index.dataset}-v{index.version}-{chart_name}")
    fields = {"author": "{Crawl Atlas}", "title": f"{{{_tex(title)}}}", "year": year, "note": _tex(source), "url": url}
    body = ",\n".join(f"  {name} = {{{value}}}" for name, value in fields.items())
    return Citation(f"Crawl Atlas ({year}). {title}. {source} {url}", f"@misc{{{key},\n{body}\n}}")


def _tex(text: str) -> str:
    return re.sub(r"[\\~^{}$&#_%]", lambda special: _TEX_ESCAPES.get(special[0], "\\" + special[0]), text)
