"""Common Crawl's lists: which crawls and web graphs there are, and which files each one has."""

import gzip
import hashlib
import re
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import timedelta
from typing import TypeVar

import msgspec
from django.conf import settings
from django.utils import timezone

from ingest.errors import InputError, MissingFileError
from ingest.models import StoredList
from ingest.sources.source import Source

Entry = TypeVar("Entry")

CRAWL_PREFIX = "CC-MAIN-"

_CRAWL_ID = re.compile(r"CC-MAIN-\d{4}(-\d\d|-\d{4})?")
_RELEASE_ID = re.compile(r"[a-z0-9-]{1,60}")
_PART_NUMBER = re.compile(r"/part-(\d{1,9})\D[^/]*$")
_CRAWL_LIST_LIFE = timedelta(days=1)
_PART_LIST_LIFE = timedelta(minutes=1)  # a graph counts only whole, so a mended list must be seen
_CRAWL_LIST_PATIENCE = 30  # seconds; an older list or a crawl's id does as well
_MAX_LISTING_BYTES = 2**25


class Crawl(msgspec.Struct):
    id: str
    name: str


class _Size(msgspec.Struct):
    nodes: int | None = None
    arcs: int | None = None


class _Sizes(msgspec.Struct):
    host: _Size = msgspec.field(default_factory=_Size)
    domain: _Size = msgspec.field(default_factory=_Size)


class Release(msgspec.Struct):
    """A web graph, which joins the links of several crawls."""

    id: str
    crawls: list[str]
    stats: _Sizes = msgspec.field(default_factory=_Sizes)


@dataclass(frozen=True)
class Catalogue:
    patience: float  # seconds to wait on a busy server

    def crawls(self) -> list[Crawl]:
        """Newest first."""
        try:
            return self._listing(Source(settings.ATLAS_CRAWL_LIST_URL), _parse_crawls, _CRAWL_LIST_LIFE)
        except InputError as error:
            advice = "A crawl's id, such as CC-MAIN-2025-47, works without the list."
            raise InputError(f"The list of crawls is not available. Are you offline? {error} {advice}") from None

    def crawl_id(self, text: str) -> str:
        if text.lower() == "latest":
            return self.crawls()[0].id
        if not _CRAWL_ID.fullmatch(crawl := text.strip().upper()):
            newest = ", ".join(crawl.id for crawl in self.crawls()[:5])
            raise InputError(f"Crawl not found: {text}. Give 'latest' or one id. The newest are {newest}.")
        return crawl

    def paths(self, crawl: str, kind: str) -> list[str]:
        try:
            return self._listing(Source.in_common_crawl(f"crawl-data/{crawl}/{kind}.paths.gz"), _parse_paths)
        except MissingFileError:
            if is_arc_crawl(crawl):
                message = f"{crawl} has ARC files only, and no {kind} list. Give their URLs to `crawl-atlas ingest`."
            else:
                message = f"Crawl not found: the server has no list of {kind} files for {crawl}."
            raise InputError(message) from None

    def releases(self) -> list[Release]:
        """Newest first."""
        url = settings.ATLAS_CRAWL_LIST_URL.replace("collinfo.json", "graphinfo.json")
        try:
            return self._listing(Source(url), _parse_releases, _CRAWL_LIST_LIFE)
        except InputError as error:
            raise InputError(f"The list of web graphs is not available. Are you offline? {error}") from None

    def release(self, text: str) -> Release:
        releases, wanted = self.releases(), text.strip().lower()
        if found := next((one for one in releases if wanted in ("latest", one.id)), None):
            return found
        newest = ", ".join(one.id for one in releases[:5])
        raise InputError(f"Web graph not found: {text[:80]}. Give 'latest' or a release. The newest are {newest}.")

    def graph_paths(self, release: str, kind: str) -> list[str]:
        listing = f"projects/hyperlinkgraph/{release}/host/{release}-host-{kind}.paths.gz"
        try:
            return self._listing(Source.in_common_crawl(listing), _parse_paths, _PART_LIST_LIFE)
        except MissingFileError:
            raise InputError(f"The server has no list of the {kind} of {release}: {listing} is missing.") from None

    def _listing(
        self, source: Source, parse: Callable[[bytes], list[Entry]], life: timedelta | None = None
    ) -> list[Entry]:
        stored = StoredList.objects.filter(url=source.url).first()
        if stored and (life is None or timezone.now() - stored.fetched_at < life):
            return parse(bytes(stored.body))
        try:
            body = source.read(_MAX_LISTING_BYTES, min(self.patience, _CRAWL_LIST_PATIENCE) if life else self.patience)
            if not (entries := parse(body)):
                raise InputError(f"{source.name} came back empty or unreadable.")
        except InputError:
            if stored is None:
                raise
            return parse(bytes(stored.body))
        StoredList(source.url, body, timezone.now()).save()
        return entries


def is_arc_crawl(crawl: str) -> bool:
    return crawl < "CC-MAIN-2013"


def skipped_part(paths: Iterable[str]) -> str:
    """The first that a list of files named part-00000, part-00001 and so on leaves out. Empty if there is none."""
    numbers = {int(found[1]) for found in map(_PART_NUMBER.search, paths) if found}
    return next((f"part-{number:05}" for number in range(len(numbers)) if number not in numbers), "")


def draw_sample(paths: list[str], files: int, seed: int) -> list[str]:
    """Each path's rank depends on the seed alone, so a larger sample contains every smaller one."""
    return sorted(paths, key=lambda path: hashlib.sha256(f"{seed}:{path}".encode()).digest())[:files]


def _parse_crawls(body: bytes) -> list[Crawl]:
    try:
        return [crawl for crawl in msgspec.json.decode(body, type=list[Crawl]) if _CRAWL_ID.fullmatch(crawl.id)]
    except ValueError:
        return []


def _parse_releases(body: bytes) -> list[Release]:
    try:
        releases = msgspec.json.decode(body, type=list[Release], strict=False)
    except ValueError:
        return []
    return [one for one in releases if _RELEASE_ID.fullmatch(one.id) and one.crawls]


def _parse_paths(body: bytes) -> list[str]:
    try:
        return sorted(set(gzip.decompress(body).decode().split()))
    except (OSError, EOFError, ValueError, zlib.error):
        return []
