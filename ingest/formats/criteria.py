"""Which pages someone wants: those of a language, under a suffix, on listed domains, or all three at once."""

import hashlib
from typing import Self

import msgspec
import pyarrow as pa
import pyarrow.compute as pc

from ingest.errors import InputError, at_field
from ingest.formats.hosts.urls import parse_url, site_of_host, site_of_name
from ingest.formats.language.codes import language_name
from ingest.formats.language.names import code_of


class Criteria(msgspec.Struct):
    language: str = ""
    suffix: str = ""
    domains: list[str] = []  # sorted. Some may be hosts below a domain.

    @classmethod
    def typed(cls, language: str | None, suffix: str | None, domains: list[str] | None) -> Self:
        """None is a filter that was not given."""
        return cls(
            "" if language is None else _language(language),
            "" if suffix is None else typed_suffix(suffix),
            domains or [],
        )

    def __bool__(self) -> bool:
        return bool(self.language or self.suffix or self.domains)

    def __str__(self) -> str:
        return self.describe("pages") + f" on listed {self.unit}s" * bool(self.domains)

    @property
    def unit(self) -> str:
        """What to call an entry of its list."""
        return "site" if any(one and one.host != one.domain for one in map(site_of_host, self.domains)) else "domain"

    @property
    def list_digest(self) -> str:
        return hashlib.sha256(" ".join(self.domains).encode()).hexdigest()[:12] if self.domains else ""

    def describe(self, pages: str) -> str:
        """Apart from the list, as in "3 pages in Welsh under gov.uk"."""
        language = self.language and f" in {language_name(self.language)}"
        return f"{pages}{language}{self.suffix and f' under .{self.suffix}'}"

    def up_to(self, pages: int) -> str:
        return self.describe(f"up to {pages} page{'s' * (pages > 1)}")

    def allows_host(self, host: str) -> bool:
        return not self.suffix or is_under(host, self.suffix)

    def may_allow_domain(self, domain: str) -> bool:
        return self.allows_host(domain) or is_under(self.suffix, domain)

    def matches(self, rows: pa.Table) -> pa.ChunkedArray:
        """For each row of `host` and `language`, whatever the list."""
        found = pc.is_valid(rows["host"])
        if self.language:
            found = pc.and_(found, pc.equal(rows["language"], self.language))
        if self.suffix:
            hosts = rows["host"]
            found = pc.and_(found, pc.or_(pc.equal(hosts, self.suffix), pc.ends_with(hosts, f".{self.suffix}")))
        return found


def is_under(name: str, suffix: str) -> bool:
    return f".{name}".endswith(f".{suffix}")


@at_field("language")
def _language(text: str) -> str:
    if not (code := code_of(text)):
        raise InputError(f"{text[:40]!r} is not a language. Give a code or an English name, such as cy or Welsh.")
    if "-" in code:
        raise InputError(f"The languages of pages have no regions or scripts. Give {code.partition('-')[0]}.")
    return code


@at_field("suffix")
def typed_suffix(text: str) -> str:
    name = text.strip().rpartition("://")[2].removeprefix("*").strip("./")
    url = None if any(sign in name for sign in "/\\?#@:") else parse_url(f"http://{name}/")
    if not (url and site_of_name(f"a.b.{url.hostname}")):
        raise InputError(f"{text[:80]!r} is not the end of a host name. Give one such as uk or gov.uk.")
    site = site_of_name(url.hostname)
    return site.host if site and is_under(url.hostname, site.host) else url.hostname
