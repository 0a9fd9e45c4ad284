"""Reading that table, as it is published or as someone saved it again."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from django.template.defaultfilters import pluralize

from ingest.errors import InputError
from ingest.formats.language.codes import UNKNOWN
from ingest.imports.missing_values import Gaps, saved_language
from ingest.imports.saved_counts import saved_count
from ingest.imports.saved_tables import line_error, split_table
from ingest.imports.table_columns import Field, read_rows
from ingest.recipes.dates import crawls_named, day_of_crawl

MAX_FILE_BYTES = 10 * 2**20

_CRAWL = re.compile(r"CC-MAIN-20\d\d(?:-(?:20\d\d|0[1-9]|[1-4]\d|5[0-3]))?", re.ASCII | re.IGNORECASE)
_SHARE = re.compile(r"\+?(\d{0,3})(?:[.,](\d{1,20}))?(?:[eE]([-+]?\d\d?))?\s?%?", re.ASCII)
_FIELDS = [
    Field("crawl", frozenset({"crawl"}), _CRAWL.fullmatch),
    Field("primary_language", frozenset({"primarylanguage", "language"}), saved_language),
    Field("pages", frozenset({"pages"}), str.isdecimal),
    Field("%pages/crawl", frozenset({"pagescrawl", "share"}), _SHARE.fullmatch),
]
_HEADER_WITHIN = 50  # rows


class _Line(NamedTuple):
    number: int
    language: str
    pages: int
    share: float
    rounding: float  # the most by which the share may be off


def parse_statistics(file_name: str, body: bytes, notify: Callable[[str], object]) -> list[dict[str, Any]]:
    """A row for each language of each crawl that has languages, in order."""
    _check_header(file_name, body)
    crawls: dict[str, dict[str, _Line]] = defaultdict(dict)
    for number, (crawl, code, pages, share) in read_rows(file_name, body, _FIELDS, gaps := Gaps()):
        try:
            if crawl and code and pages and share:
                line = _Line(number, _language(code), saved_count(pages), *_share(share))
                if (first := crawls[_crawl(crawl)].setdefault(code.lower(), line)) is not line:
                    raise ValueError(f"{code} of {crawl} is already on line {first.number}")
        except ValueError as error:
            raise line_error(file_name, number, str(error)) from None
    gaps.tell(file_name, notify)
    if rows := [row for crawl in sorted(crawls) for row in _rows_of(file_name, crawl, [*crawls[crawl].values()])]:
        return rows
    raise InputError(f"{file_name} has no crawl with languages. Common Crawl has recorded them since August 2018.")


def _check_header(file_name: str, body: bytes) -> None:
    """Common Crawl publishes tables of charsets and of types that differ from this one only in a heading."""
    _, rows = split_table(file_name, body, len(_FIELDS), "the columns that Common Crawl gave it")
    lacking = (
        [field.name for field in _FIELDS if not any(map(field.is_named, row.cells))]
        for row in islice(rows, _HEADER_WITHIN)
    )
    if names := min(lacking, key=len, default=[field.name for field in _FIELDS]):
        cause = f"it lacks the column{pluralize(len(names))} {', '.join(names)}" if body.strip() else "it is empty"
        cause = "it is a web page" if re.match(rb"\s*<(!doctype|html)", body, re.IGNORECASE) else cause
        raise InputError(f"{file_name} is not Common Crawl's table of languages, languages.csv: {cause}.")


def _rows_of(file_name: str, crawl: str, lines: list[_Line]) -> Iterator[dict[str, Any]]:
    if not any(line.pages and line.language != UNKNOWN for line in lines):
        return
    if not (weeks := crawls_named(crawl)):
        raise line_error(file_name, lines[0].number, f"{crawl} is from before languages were recorded")
    if sum(line.share - line.rounding for line in lines) > 100:
        raise line_error(file_name, lines[0].number, f"the shares of {crawl} add up to more than 100%")
    # The stated shares have four decimals, which leaves small languages with few digits or none. The pages give exact
    # ones, unless someone has taken rows out. Then they only stand in for a share that was rounded to 0.
    total, stated = sum(line.pages for line in lines), sum(line.share for line in lines)
    is_whole = all(abs(100 * line.pages / total - line.share) <= line.rounding for line in lines)
    day = day_of_crawl(*weeks[0])
    for language in sorted({line.language for line in lines}):
        own = [line for line in lines if line.language == language]  # two codes may mean one language
        pages = sum(line.pages for line in own)
        share = 100 * pages / total if is_whole else sum(line.share for line in own) or stated * pages / total
        yield {"crawl": crawl, "date": str(day), "language": language, "pages": pages, "share": share}


def _crawl(text: str) -> str:
    if _CRAWL.fullmatch(text):
        return text.upper()
    raise ValueError(f"{text[:40]!r} is not the id of a crawl, such as CC-MAIN-2024-33")


def _language(text: str) -> str:
    if code := UNKNOWN if text.lower() == "<unknown>" else saved_language(text):
        return code
    raise ValueError(f"{text[:40]!r} is not a language code, such as deu")


def _share(text: str) -> tuple[float, float]:
    """With half a unit of its last digit, and a little for the error of floats."""
    if not (parts := _SHARE.fullmatch(text)) or not (parts[1] or parts[2]):
        raise ValueError(f"the share {text[:40]!r} is not a percentage from 0 to 100")
    decimals, exponent = parts[2] or "", int(parts[3] or 0)
    return float(f"{parts[1] or 0}.{decimals}e{exponent}"), 0.501 * 10 ** max(exponent - len(decimals), -4)
