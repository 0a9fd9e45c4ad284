"""What hints at the kind of site that a page is on: a few meta tags, and the sections that its own links lead to."""

import re
from collections.abc import Iterable, Mapping

from ingest.formats.page import Traits

MAX_NAMES = 48
MAX_LENGTH = 60

_FIRST_SEGMENT = re.compile(r"\n/([a-z][a-z_-]{1,19}+)(?![^\n/?#.])")


def read_traits(metas: Mapping[str, str], sections: list[str]) -> Traits:
    """`metas` has each tag's content by its property or name, in lower case."""
    return Traits(
        metas.get("generator", "")[:MAX_LENGTH] or None,
        metas.get("og:type", "")[:MAX_LENGTH].lower() or None,
        [name for name in metas if 0 < len(name) <= MAX_LENGTH][:MAX_NAMES],
        sections,
    )


def sections_linked(hrefs: Iterable[str], origin: str) -> list[str]:
    paths = "\n".join(["", *hrefs]).replace(f"\n{origin}", "\n")  # one search of them all is much the quickest
    return sorted(set(_FIRST_SEGMENT.findall(paths)))[:MAX_NAMES]
