"""Pages from WAT records, which hold Common Crawl's own extract of links and scripts."""

import re
import time
from collections.abc import Iterable, Iterator
from html import unescape
from html.entities import html5
from typing import Any

import msgspec

from ingest.formats.archives.record import Record
from ingest.formats.dates import capture_time
from ingest.formats.hosts.urls import with_scheme
from ingest.formats.html.references import (
    Timing,
    base_url,
    distinct_scripts,
    resolve_links,
    resolve_scripts,
    site_of_page,
)
from ingest.formats.html.resources import FRAME, Reference, kind_by_ending, kind_of_link, resolve_resources
from ingest.formats.html.script_tags import is_data_type
from ingest.formats.html.traits import read_traits
from ingest.formats.language.codes import UNKNOWN, detected_code
from ingest.formats.language.detectors import MIN_CONFIDENCE
from ingest.formats.page import MAX_URL_LENGTH, PAGE_CPU_SECONDS, Page, Skip, SkippedPageError, reason_to_skip
from ingest.formats.readers import wat_schema
from ingest.formats.readers.requests import Part, objection_to_request, objection_to_resource_type, with_objections
from ingest.formats.readers.revisits import read_revisit, stated_digest
from ingest.formats.readers.verdicts import objection_to_answer, plain_status

_ALWAYS_IN_TIME_BYTES = 2**16  # even if all of it is hosts that are slow to turn into punycode
_SETTLED_FIRST = (Skip.NOT_A_RESPONSE, Skip.STATUS, Skip.NOT_HTML)  # before the request has a say, as in a WARC
_LINK_PATHS = ("A@/href", "AREA@/href")
_IN_CSS = "STYLE/#text"
_EMBEDDING_PATHS = frozenset(["IFRAME@/src", "FRAME@/src", _IN_CSS])
_ENTITY = re.compile(r"&(?:#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|(\w+;))")
_decode_record = msgspec.json.Decoder(wat_schema.WatRecord).decode
_decode_languages = msgspec.json.Decoder(wat_schema.Cld2Result).decode


def is_wat(record: Record) -> bool:
    return record.type == "metadata" and record.content_type.startswith("application/json")


def read_wat(records: Iterable[Record]) -> Iterator[Page | Skip]:
    """One outcome for each record."""
    for outcome, objection in with_objections(_outcomes(records)):
        yield objection if objection and outcome not in _SETTLED_FIRST else outcome


def _outcomes(records: Iterable[Record]) -> Iterator[tuple[Part | None, Page | Skip]]:
    """A page waits for the next record, which may give its language."""
    waiting: tuple[Part, Page] | None = None
    for record in records:
        envelope = _envelope(record)
        if waiting:
            its_part, page = waiting
            if not isinstance(envelope, Skip) and envelope.header.concurrent_to == its_part.record_id:
                page = page._replace(language=_recorded_language(envelope))
            yield its_part, page
            waiting = None
        if isinstance(envelope, Skip):
            yield None, envelope
        elif envelope.header.type not in ("request", "response", "revisit"):
            yield None, Skip.NOT_A_RESPONSE
        elif isinstance(outcome := _page(envelope, _timing(record)), Skip):
            yield _part_of(envelope), outcome
        else:
            waiting = _part_of(envelope), outcome
    if waiting:
        yield waiting


def _part_of(envelope: wat_schema.Envelope) -> Part:
    header, request = envelope.header, envelope.payload.request
    if is_request := header.type == "request":
        objection = objection_to_request(request.message.method, _fields(request.headers))
    else:
        objection = objection_to_resource_type(header.resource_type)
    return Part(is_request, header.url, header.record_id, _first(header.concurrent_to), objection)


def _envelope(record: Record) -> wat_schema.Envelope | Skip:
    if not is_wat(record):
        return Skip.NOT_A_RESPONSE
    if record.too_large:
        return Skip.TOO_LARGE
    try:
        return _decode_record(record.block).envelope
    except (ValueError, RecursionError):
        return Skip.UNREADABLE


def _page(envelope: wat_schema.Envelope, in_time: Timing) -> Page | Skip:
    header, response = envelope.header, envelope.payload.response
    url = with_scheme(header.url.removeprefix("<").removesuffix(">"))
    status, headers = (response.message.status, _fields(response.headers)) if response else (None, {})
    try:
        if header.type == "revisit":
            return read_revisit(_revisit_record(header, url), status or None, headers)
        if header.type != "response" or response is None:
            return Skip.NOT_A_RESPONSE
        if skip := reason_to_skip(plain_status(status, headers), header.identified_type, headers.get("content-type")):
            return skip
        if skip := objection_to_answer(url, headers, is_empty=response.length in ("0", 0)):
            return skip
        return Skip.SEGMENTED if header.segment else _resolved(url, header, response.html, in_time)
    except SkippedPageError as error:
        return error.reason


def _revisit_record(header: wat_schema.Header, url: str) -> Record:
    references = header.profile, header.refers_to_url, header.refers_to_date
    return Record(
        "revisit", url, "", header.identified_type, b"", False, header.date, header.digest, False, *references
    )


def _resolved(url: str, header: wat_schema.Header, html: wat_schema.Html, in_time: Timing) -> Page:
    site = site_of_page(url)
    base = base_url(url, _unescape(html.head.base))
    sources = (script.url for script in in_time(html.head.scripts) if not is_data_type(script.type))
    tags = distinct_scripts((_unescape(src), None) for src in sources)
    scripts = resolve_scripts(in_time(tags), base)
    hrefs = {link.url for link in html.links if link.path in _LINK_PATHS}
    escaped = [href for href in hrefs if ";" in href and "&" in href]
    hrefs.difference_update(escaped)
    hrefs.update(map(_unescape, in_time(escaped)))
    links, invalid_links = resolve_links(hrefs, base, site.domain, in_time)
    metas = {(meta.property or meta.name).lower(): meta.content for meta in html.head.metas}
    traits = read_traits(metas, sections=[])  # those would add a tenth to the time of a WAT record
    captured, digest = capture_time(header.date), stated_digest(header.digest)
    resources = resolve_resources(in_time(_references(html)), base, site.domain)
    return Page(
        url,
        *site,
        UNKNOWN,
        None,
        links,
        invalid_links,
        scripts,
        [],
        captured,
        digest,
        traits=traits,
        resources=resources,
    )


def _references(html: wat_schema.Html) -> Iterator[Reference]:
    for link in html.head.link:
        if what := kind_of_link(link.rel, link.url):
            yield what, _unescape(link.url)
    for reference in [link for link in html.links if link.path in _EMBEDDING_PATHS]:
        if reference.path != _IN_CSS:
            yield FRAME, _unescape(reference.url)
        elif what := kind_by_ending(address := reference.href or reference.url):
            yield what, address


def _timing(record: Record) -> Timing:
    """WAT needs no sandbox: the limit on its length makes each URL quick, so the time is checked between them."""
    if len(record.block) < _ALWAYS_IN_TIME_BYTES:
        return iter
    cpu_deadline, earliest = time.thread_time() + PAGE_CPU_SECONDS, time.monotonic() + PAGE_CPU_SECONDS

    def in_time(items: Iterable[Any]) -> Iterator[Any]:
        for item in items:
            # The wall clock is much quicker to read, and never runs behind the CPU's.
            if time.monotonic() > earliest and time.thread_time() > cpu_deadline:
                raise SkippedPageError(Skip.TOO_SLOW)
            yield item

    return in_time


def _fields(headers: wat_schema.Headers) -> dict[str, str]:
    """As those of a full record: names are in lower case, and of two with one name the first counts."""
    return {
        name.lower(): value if isinstance(value, str) else value[0]
        for name, value in reversed(headers.items())
        if value
    }


def _first(values: str | list[str]) -> str:
    return values if isinstance(values, str) else "".join(values[:1])


def _unescape(url: str) -> str:
    """Older crawls leave entities in. Only whole ones are decoded, so that `&copy=3` stays a parameter."""
    if ";" not in url or len(url) > MAX_URL_LENGTH:
        return url
    return _ENTITY.sub(lambda entity: html5.get(entity[1], entity[0]) if entity[1] else unescape(entity[0]), url)


def _recorded_language(envelope: wat_schema.Envelope) -> str:
    for field in envelope.payload.metadata.fields:
        if field.name == "languages-cld2":
            try:
                found = _decode_languages(field.value)
            except (ValueError, RecursionError):
                break
            if found.reliable and found.languages and found.languages[0].share_of_text >= MIN_CONFIDENCE:
                return detected_code(found.languages[0].code)
    return UNKNOWN
