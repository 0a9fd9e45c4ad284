"""A capture's record, unpacked to the text of its page."""

import io
import re
from typing import NamedTuple

from w3lib.encoding import html_to_unicode

from ingest.formats.archives.bodies import decoded_body
from ingest.formats.archives.headers import read_fields
from ingest.formats.archives.record import Record
from ingest.formats.dates import capture_time
from ingest.formats.html.parsing import parse_page
from ingest.formats.html.references import site_of_page
from ingest.formats.html.xhtml import XHTML_TYPE, as_html
from ingest.formats.language.garbling import without_misread
from ingest.formats.page import Page, Skip, SkippedPageError, reason_to_skip
from ingest.formats.readers.revisits import digest_of, read_revisit, stated_digest
from ingest.formats.readers.verdicts import objection_to_answer, plain_status

# Browsers let a few stray bytes come first, want no version, and take a missing code for 200.
_STATUS_LINE = re.compile(rb"\s*+[^<]{0,4}?HTTP\S*+[ \t]*+(\d*)[^\n]*+\n?", re.IGNORECASE)
_BARE_PAGE = re.compile(rb"\s*+<(?:!doctype html|html|head|title|body)\b", re.IGNORECASE)  # HTTP/0.9 had no head


class _Response(NamedTuple):
    status: str | None
    headers: dict[str, str]
    start: int  # of the payload


def read_capture(record: Record) -> tuple[Page, str] | Skip:
    """The page, with no language yet, and its visible text."""
    response = _response_in(record)
    try:
        if record.type != "revisit":
            return _read_page(record, response) if response.status else Skip.NOT_A_RESPONSE
        outcome = read_revisit(record, response.status, response.headers)
        return outcome if isinstance(outcome, Skip) else (outcome, "")
    except SkippedPageError as error:
        return error.reason


def _response_in(record: Record) -> _Response:
    if record.type == "resource":
        return _Response("200", {"content-type": record.content_type}, 0)
    if _BARE_PAGE.match(record.block):
        return _Response("200", {"content-type": "text/html"}, 0)
    response, stream = _Response(None, {}, 0), io.BytesIO(record.block)
    while line := _STATUS_LINE.match(record.block, response.start):
        stream.seek(line.end())
        response = _Response(line[1].decode() or "200", read_fields(stream, len(record.block)), stream.tell())
        if not line[1].startswith(b"1"):  # such as 103 Early Hints, which the real answer follows
            break
    return response


def _read_page(record: Record, response: _Response) -> tuple[Page, str] | Skip:
    content_type = response.headers.get("content-type", "")
    if skip := reason_to_skip(plain_status(response.status, response.headers), record.identified_type, content_type):
        return skip
    is_empty = response.start == len(record.block)
    if skip := record.objection or objection_to_answer(record.url, response.headers, is_empty=is_empty):
        return skip
    site = site_of_page(record.url)
    if record.too_large or record.is_segment:
        return Skip.TOO_LARGE if record.too_large else Skip.SEGMENTED
    payload = record.block[response.start :]
    body = decoded_body(payload, response.headers)
    if body[-5:].lower() == b"<meta":  # on a page that is cut just there, the search for a charset panics
        body = body[:-5]
    encoding, html = html_to_unicode(content_type, body, url=record.url)
    html = as_html(html) if XHTML_TYPE in content_type.lower() else html
    page, text = parse_page(record.url, site, html, None if encoding.startswith("utf-16") else body)
    page = page._replace(captured=capture_time(record.date), digest=stated_digest(record.digest) or digest_of(payload))
    return page, without_misread(text, body, encoding)
