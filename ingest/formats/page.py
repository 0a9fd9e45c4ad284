"""What is kept of a page, and why a record may be no page."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Annotated, NamedTuple, get_type_hints

# Raised when the reader keeps a new fact, or would find other values in the same bytes.
PAGE_TABLE_VERSION = 4
LAST_WITH_OTHER_VALUES = 3  # later versions only add facts, so those that it has can be compared with theirs
FIRST_WITHOUT_CREDENTIALS = 3  # in its addresses

HTML_TYPES = frozenset({"text/html", "application/xhtml+xml"})
MAX_PAGE_BYTES = 10 * 2**20  # twice what Common Crawl keeps
MAX_SCRIPTS = 1000  # the index pairs each of a page's libraries with every other
MAX_URL_LENGTH = 8192  # characters, as written and as resolved; web servers commonly refuse more
MAX_SCRIPT_CHARACTERS = 2**17  # of all of a page's scripts: a long base makes short tags dear to index
PAGE_CPU_SECONDS = 1.0


class Site(NamedTuple):
    host: str
    domain: str


class Script(NamedTuple):
    src: str
    url: str
    host: str
    domain: str | None  # None for an IP address or a name with no public suffix
    integrity: str | None


class Resource(NamedTuple):
    what: str  # style, font or frame
    url: str
    host: str
    domain: str | None


class Marker(NamedTuple):
    name: str
    value: str


class Alternate(NamedTuple):
    language: str
    host: str
    domain: str


class Revisit(NamedTuple):
    """Which capture a revisit says that it repeats."""

    url: str
    domain: str
    captured: str | None
    not_modified: bool  # then, failing all else, it repeats the URL's last capture before it
    is_html: bool  # by its own headers; otherwise it states no type


class Traits(NamedTuple):
    generator: str | None
    og_type: str | None
    meta_names: list[str]
    sections: list[str]


class Since(NamedTuple):
    """Annotates a fact that page tables of earlier versions lack."""

    version: int
    in_wat: bool = False  # whether the WAT reader fills it too


class Page(NamedTuple):
    """A row of a page table."""

    url: str
    host: str
    domain: str
    language: str
    confidence: float | None
    links: list[Site]
    invalid_links: int
    scripts: list[Script]
    inline: list[str]
    captured: Annotated[str | None, Since(2, in_wat=True)] = None
    digest: Annotated[str | None, Since(2, in_wat=True)] = None
    revisit: Annotated[Revisit | None, Since(2, in_wat=True)] = None  # such a row has no facts, and is no page yet
    deferred: Annotated[list[Script], Since(2)] = []
    traits: Annotated[Traits | None, Since(2, in_wat=True)] = None
    markers: Annotated[list[Marker], Since(4)] = []
    preloaded: Annotated[list[Script], Since(4)] = []
    imported: Annotated[list[Script], Since(4)] = []
    resources: Annotated[list[Resource], Since(4, in_wat=True)] = []
    alternates: Annotated[list[Alternate], Since(4)] = []


def facts_kept(version: int, *, from_wat: bool) -> list[str]:
    """The columns that a page table of this version fills."""
    hints = get_type_hints(Page, include_extras=True)
    ages = {name: getattr(hint, "__metadata__", [Since(1, in_wat=True)])[0] for name, hint in hints.items()}
    return [name for name, since in ages.items() if since.version <= version and (since.in_wat or not from_wat)]


class Parsed(NamedTuple):
    page: Page  # with no language yet
    excerpts: list[str]


class Skip(StrEnum):
    NOT_A_RESPONSE = "not a response"
    STATUS = "status other than 200"
    NOT_HTML = "not HTML"
    METHOD = "not an answer to GET or POST"
    NO_BODY = "headers with no body"
    EMBEDDED = "loaded by another page"
    REPLAY = "a web archive's replay"
    INVALID_URL = "no valid host"
    TOO_LARGE = "over the size limit"
    TOO_SLOW = "over the time limit"
    TOO_MUCH_MEMORY = "over the memory limit"
    TOO_MANY_SCRIPTS = "over the script limit"
    URL_TOO_LONG = "over the URL limit"
    UNDECODABLE = "in an encoding that cannot be undone"
    SEGMENTED = "split over several records"
    NO_ORIGINAL = "a revisit with no original"
    FOREIGN_ORIGINAL = "a revisit of another domain's page"
    UNREADABLE = "unreadable"
    NOT_FETCHED = "could not be fetched"


def newly_skipped(skipped: Mapping[str, int]) -> int:
    """How many of these records were rows in page tables before version 3."""
    return sum(skipped.get(reason, 0) for reason in (Skip.METHOD, Skip.NO_BODY, Skip.EMBEDDED, Skip.REPLAY))


class SkippedPageError(Exception):
    def __init__(self, reason: Skip) -> None:
        super().__init__(reason)
        self.reason = reason


def reason_to_skip(status: str | None, identified_type: str | None, content_type: str | None) -> Skip | None:
    if status != "200":
        return Skip.STATUS
    media_type = (identified_type or content_type or "").partition(";")[0].strip().lower()
    return None if media_type in HTML_TYPES else Skip.NOT_HTML
