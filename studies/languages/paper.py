"""Babel 2012: how to know its published counts, how it printed them, and which of them to doubt."""

from collections.abc import Mapping
from typing import Any

from ingest.kinds.pairs.babel import ALL_PAIRS, DATE, DIGEST
from studies.builds.needs import HAS_LINKS
from studies.builds.reader import OpenBuild
from studies.crawl.needs import HAS_LANGUAGES
from studies.tables.declaration import Query
from studies.tables.description import Publication
from studies.tables.presentation import Doubt
from studies.tables.reading import fetch_once

TITLE = "Babel 2012 Web Language Connections"
AUTHOR = "Hannes Mühleisen"
URL = "https://github.com/norvigaward/naward25"

MATRIX_FILTERS = {"measure": "pair_share", "min_share": "2", "exclude": "en", "same": "0"}
TABLE_FILTERS = MATRIX_FILTERS | {"min_share": "6", "min_count": "1001"}
CHORD_OPTIONS = {"size": "share", "ribbons": "100"}  # it drew all 99 cells of its matrix
CUT_NOTE = "Shares are cut to whole percents, as the paper prints them. CSV and JSON have them exactly."

CHARSET_ERROR = Doubt("charset error?", "a probable charset error")
_SUSPECT_PAIRS = {("fa", "da"), ("ja", "pt"), ("pt", "ja"), ("vi", "pt")}
CAVEAT = (
    f"The counts of {TITLE} are by {AUTHOR} ({URL}). Its Persian to Danish, Japanese to and from "
    "Portuguese, and Vietnamese to Portuguese are probably pages that were decoded with the wrong charset."
)

_DIGEST_QUERY = Query("""
    SELECT sha256(string_agg(concat_ws(' ', source, target, pairs), chr(10) ORDER BY source, target)) AS digest
    FROM language_pairs
""")


def is_the_papers(build: OpenBuild) -> bool:
    """By the counts themselves, whatever the dataset or its file is called. The total spares the others a query."""
    if build.has(HAS_LINKS) or not build.has(HAS_LANGUAGES) or build.facts["pairs"] != ALL_PAIRS:
        return False
    return build.holds(["language_pairs"]) and bool(fetch_once(build, _DIGEST_QUERY)[0]["digest"] == DIGEST)


def publication(build: OpenBuild) -> Publication | None:
    return Publication(f"{TITLE}, by {AUTHOR}", URL, DATE) if is_the_papers(build) else None


def is_suspect(pair: Mapping[str, Any]) -> bool:
    return (pair["source"], pair["target"]) in _SUSPECT_PAIRS


def cut_percent(share: float) -> str:
    return f"{int(share)}%"
