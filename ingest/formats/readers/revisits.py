"""What ties a revisit to its original. They may be in two files, so a build brings them together."""

import hashlib
import re
from base64 import b32encode, urlsafe_b64decode
from collections.abc import Mapping

from ingest.formats.archives.record import Record, target_url
from ingest.formats.dates import capture_time
from ingest.formats.hosts.urls import ascii_url, site_of_url, with_scheme, without_credentials
from ingest.formats.html.references import site_of_page
from ingest.formats.language.codes import UNKNOWN
from ingest.formats.page import MAX_URL_LENGTH, Page, Revisit, Skip, reason_to_skip
from ingest.formats.readers.verdicts import objection_to_answer, plain_status

_MAX_DIGEST_LENGTH = 200
_HEXADECIMAL = re.compile(r"(?:[0-9a-fA-F]{8}){4,}")
# By the lengths of MD5, SHA-1 and the four of SHA-2, which no digest has in base 32.
_BASE_64 = re.compile("|".join(f"[A-Za-z0-9+/_-]{{{length}}}" for length in (22, 27, 38, 43, 64, 86)))
# Some crawlers keep no headers in a revisit, and most revisits are of such files.
_OTHER_ENDINGS = "jpe?g|png|gif|webp|avif|svg|ico|css|m?js|json|xml|rss|txt|csv|pdf|docx?|xlsx?|zip|woff2?|ttf|mp[34]"
_NO_PAGE = re.compile(rf"[^?#]*//[^?#]*/[^?#]*\.(?:{_OTHER_ENDINGS})(?:[?#]|\Z)", re.IGNORECASE)


def stated_digest(written: str) -> str | None:
    """As `algorithm:BASE32`. Most crawlers write that, and others the same digest in base 16 or 64."""
    algorithm, _, value = written[:_MAX_DIGEST_LENGTH].rpartition(":")
    algorithm, value = algorithm.lower().removeprefix("urn:").replace("-", ""), value.strip().rstrip("=")
    if _HEXADECIMAL.fullmatch(value):
        value = b32encode(bytes.fromhex(value)).decode()
    elif _BASE_64.fullmatch(value):
        value = b32encode(urlsafe_b64decode(f"{value}==")).decode()
    return f"{algorithm or 'sha1'}:{value.upper().rstrip('=')}" if value else None


def digest_of(payload: bytes) -> str:
    """For a record that states none. Crawlers that look back at ARC files use SHA-1."""
    return f"sha1:{b32encode(hashlib.sha1(payload, usedforsecurity=False).digest()).decode()}"


def read_revisit(record: Record, status: str | None, headers: Mapping[str, str]) -> Page | Skip:
    """A row with no facts yet, unless its headers or its address show that it is of no page."""
    content_type = headers.get("content-type")
    assumed_type = "" if _NO_PAGE.match(record.url) else "text/html"
    stated_status = "200" if status in (None, "304") else plain_status(status, headers)
    if skip := reason_to_skip(stated_status, record.identified_type, content_type or assumed_type):
        return skip
    if skip := record.objection or objection_to_answer(record.url, headers, is_empty=False):
        return skip
    site, digest = site_of_page(record.url), stated_digest(record.digest)
    url = with_scheme(target_url(record.refers_to_url))[:MAX_URL_LENGTH]
    url, domain = (url, named.domain) if (named := site_of_url(url)) else (record.url, site.domain)
    revisit = Revisit(
        without_credentials(ascii_url(url)),
        domain,
        capture_time(record.refers_to_date),
        not_modified=status == "304" or record.profile.endswith("server-not-modified") or not digest,
        is_html=bool(record.identified_type or content_type),
    )
    return Page(record.url, *site, UNKNOWN, None, [], 0, [], [], capture_time(record.date), digest, revisit)
