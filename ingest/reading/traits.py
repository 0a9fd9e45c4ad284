"""What hints at the kind of site that a page is on: a few meta tags, and the sections that its own links lead to."""

import re
from collections.abc import Iterable

from ingest.reading.page import Traits

MAX_NAMES = 48
MAX_LENGTH = 60

_FIRST_SEGMENT = re.compile(r"\n/([a-z][a-z_-]{1,19}+)(?![^\n/?#.])")


def read_traits(metas: Iterable[tuple[str, str]], hrefs: Iterable[str], origin: str) -> Traits:
    """`metas` are each tag's name or property, and its content."""
    contents = {name.lower(): content for name, content in metas}
    paths = f"\n{chr(10).join(hrefs)}".replace(f"\n{origin}", "\n")  # one search of them all is much the quickest
    return Traits(
        contents.get("generator", "")[:MAX_LENGTH] or None,
        contents.get("og:type", "")[:MAX_LENGTH].lower() or None,
        sorted(name for name in contents if 0 < len(name) <= MAX_LENGTH)[:MAX_NAMES],
        sorted(set(_FIRST_SEGMENT.findall(paths)))[:MAX_NAMES],
    )
