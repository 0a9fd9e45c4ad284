"""Common Crawl's lists: which crawls and web graphs there are, and which files each one has."""

import gzip
import hashlib
import re
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import TypeVar

import msgspec
from django.conf import settings
from django.utils import timezone

from ingest.errors import InputError, MissingFileError
from ingest.models import StoredList
from ingest.network import mirror
from ingest.network.patience import PersonPatience
from ingest.sources.source import Source

Entry = TypeVar("Entry")

CRAWL_PREFIX = "CC-MAIN-"
MOST_TRIED = 4  # of the newest crawls or releases, which are listed before their files can be had

_CRAWL_ID = re.compile(r"CC-MAIN-\d{4}(-\d\d|-\d{4})?")
_STATED_SIZE = re.compile(rb"^(nodes|arcs)=(\d{1,18})\s*$", re.MULTILINE)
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
    crawls: list[str]  # empty if the list of releases could not be had
    stats: _Sizes = msgspec.field(default_factory=_Sizes)

    @property
    def named_crawls(self) -> str:
        return ", ".join(self.crawls) or "several crawls"


@dataclass(frozen=True)
class Catalogue:
    patience: float  # seconds to wait on a busy server
    notify: Callable[[str], object] = lambda _: None
    uses_stored: bool = True

    def crawls(self) -> list[Crawl]:
        """Newest first."""
        try:
            return self._listing(Source(settings.ATLAS_CRAWL_LIST_URL), _parse_crawls, _CRAWL_LIST_LIFE)
        except InputError as error:
            advice = "A crawl's id, such as CC-MAIN-2025-47, works without the list."
            raise InputError(f"The list of crawls is not available. Are you offline? {error} {advice}") from None

    def crawl_id(self, text: str, kind: str) -> str:
        """The latest is the newest crawl whose files of this kind can be had."""
        if text.lower() == "latest":
            return self._newest_served({one.id: _crawl_listing(one.id, kind) for one in self.crawls()[:MOST_TRIED]})
        if not _CRAWL_ID.fullmatch(crawl := text.strip().upper()):
            newest = ", ".join(crawl.id for crawl in self.crawls()[:5])
            raise InputError(f"Crawl not found: {text}. Give 'latest' or one id. The newest are {newest}.")
        return crawl

    def paths(self, crawl: str, kind: str) -> list[str]:
        try:
            return self._listing(_crawl_listing(crawl, kind), _parse_paths)
        except MissingFileError:
            if is_arc_crawl(crawl):
                message = f"{crawl} has ARC files only, and no {kind} list. Give their URLs to `crawl-atlas ingest`."
            else:
                message = f"Crawl not found: the server has no list of {kind} files for {crawl}."
            raise InputError(message) from None

    def is_mirrored(self, path: str) -> bool:
        return mirror.has(path, PersonPatience(path, self.patience))

    def has_mirrored_records(self, crawl: str) -> bool:
        with suppress(InputError):  # reading them needs no list
            return bool(settings.ATLAS_CC_MIRROR) and self.is_mirrored(self.paths(crawl, "warc")[0])
        return False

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

    def host_graph(self, text: str) -> Release:
        """The latest is the newest whose files can be had. One that is named needs no list, as a file has its size."""
        if (wanted := text.strip().lower()) == "latest":
            listings = {one.id: _graph_file(one.id, "-edges.paths.gz") for one in self.releases()[:MOST_TRIED]}
            return self.release(self._newest_served(listings))
        try:
            self.releases()
        except InputError as unlisted:
            if not _RELEASE_ID.fullmatch(wanted):
                raise
            try:
                sizes = dict(self._listing(_graph_file(wanted, ".stats"), _STATED_SIZE.findall))
            except InputError as error:
                raise InputError(f"{unlisted} Nor is the size of {wanted}. {error}") from None
            return Release(wanted, [], _Sizes(host=_Size(**{key.decode(): int(size) for key, size in sizes.items()})))
        return self.release(wanted)

    def graph_paths(self, release: str, kind: str) -> list[str]:
        listing = _graph_file(release, f"-{kind}.paths.gz")
        try:
            return self._listing(listing, _parse_paths, _PART_LIST_LIFE)
        except MissingFileError:
            raise InputError(f"The server has no list of the {kind} of {release}: {listing.name} is missing.") from None

    def _newest_served(self, listings: dict[str, Source]) -> str:
        """If none is, the newest, whose own error then says what is wrong."""
        newest, *older = listings
        for name, listing in listings.items():
            if not older or self._is_served(listing, [other for other in listings.values() if other is not listing]):
                if name != newest:
                    self.notify(f"Common Crawl lists {newest}, but does not serve its files yet, so {name} is used.")
                return name
        return newest

    def _is_served(self, listing: Source, witnesses: list[Source]) -> bool:
        """Both a listing and a file in it. One that is stored has been used before."""
        if (stored := StoredList.objects.filter(url=listing.url)).exists():
            return True
        patience = PersonPatience(listing.name, self.patience)
        if not listing.exists(witnesses, patience):
            return False
        if Source.in_common_crawl(self._listing(listing, _parse_paths)[-1]).exists([listing], patience):
            return True
        stored.delete()
        return False

    def _listing(
        self, source: Source, parse: Callable[[bytes], list[Entry]], life: timedelta | None = None
    ) -> list[Entry]:
        stored = StoredList.objects.filter(url=source.url).first() if self.uses_stored else None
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


def _crawl_listing(crawl: str, kind: str) -> Source:
    return Source.in_common_crawl(f"crawl-data/{crawl}/{kind}.paths.gz")


def _graph_file(release: str, ending: str) -> Source:
    return Source.in_common_crawl(f"projects/hyperlinkgraph/{release}/host/{release}-host{ending}")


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
