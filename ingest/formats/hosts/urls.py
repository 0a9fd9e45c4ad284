"""Hosts and domains, by the WHATWG URL rules and the ICANN public suffixes."""

import re
from functools import cache, lru_cache

import can_ada
import tldextract

from ingest.formats.page import Site

SUFFIX_LIST_VERSION = f"tldextract {tldextract.__version__}"
MAX_HOST_LENGTH = 253  # the most that DNS can resolve
WEB_SCHEMES = ("http:", "https:")

# A URL's start (group 1), and then its user name and password as any browser would read them. DuckDB uses it too.
CREDENTIALS = r"(?i)^([\x00- ]*(?:https?:[/\\]*|[/\\]{2,}))[^/\\?#]*@"

_DNS_NAME = re.compile(r"[a-z0-9_-]+(?:\.[a-z0-9_-]+)+")  # a URL may also hold typos such as "a,b.com"
_STARTS_WITH_HOST = re.compile(rf"(?://)?([\w.-]{{1,{MAX_HOST_LENGTH}}}+)(?::\d+)?(?:[/?#]|\Z)")
_split_name = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)


def parse_url(reference: str, base: can_ada.URL | None = None) -> can_ada.URL | None:
    try:
        return base + reference if base else can_ada.parse(reference)
    except ValueError:
        return None


@lru_cache(maxsize=2**16)
def _site_of_hostname(name: str) -> Site | None:
    if not _DNS_NAME.fullmatch(name):
        return None
    host = name.removeprefix("www.")
    if domain := _domain_of(host):
        return Site(host, domain)
    # gov.uk is a public suffix, so its site is registered as www.gov.uk, under whichever name it is found.
    return next((Site(one, one) for one in (name, f"www.{name}") if _domain_of(one)), None)


def _domain_of(name: str) -> str:
    """Most hosts end in a suffix of one label, such as "com", and need no search of the list."""
    rest, _, last = name.rpartition(".")
    ending = f"{rest.rpartition('.')[2]}.{last}"
    top_level, longer = suffix_endings()
    if rest and last in top_level and ending not in longer and "xn--" not in ending:
        return ending
    return _split_name(name).top_domain_under_public_suffix


@cache
def suffix_endings() -> tuple[frozenset[str], frozenset[str]]:
    """The suffixes of one label that have no wildcard under them, and the last two labels of all longer ones."""
    suffixes = public_suffixes()
    longer = frozenset(".".join(suffix.split(".")[-2:]) for suffix in suffixes if "." in suffix)
    return frozenset(suffix for suffix in suffixes if "." not in suffix and f"*.{suffix}" not in longer), longer


def public_suffixes() -> list[str]:
    """The list's rules, with their wildcards and exceptions."""
    return _split_name.tlds


def site_of(url: can_ada.URL | None) -> Site | None:
    return site_of_host(url.hostname.removesuffix(".")) if url and url.protocol in WEB_SCHEMES else None


def site_of_host(name: str) -> Site | None:
    """The site of a host name as the URL parser gives it, less a trailing dot."""
    return _site_of_hostname(name) if len(name) <= MAX_HOST_LENGTH else None  # long names stay out of the cache


def site_of_url(url: str) -> Site | None:
    return site_of(parse_url(url))


@lru_cache(maxsize=2**16)
def site_of_name(name: str) -> Site | None:
    """The site of a host name as people write it: any letter case, Unicode or punycode."""
    if "xn--" not in name and (site := site_of_host(name)):  # the URL parser would leave such a name as it is
        return site
    return site_of_url(f"http://{name}/")


def site_of_typed(text: str) -> Site | None:
    """The site of a host name or a whole URL."""
    return site_of_url(text) if "://" in text else site_of_name(text)


def with_scheme(url: str) -> str:
    """Tools that pack a folder of saved pages may start an address at its host."""
    found = _STARTS_WITH_HOST.match(url)
    return f"http://{url.removeprefix('//')}" if found and site_of_name(found[1]) else url


def is_ip_address(hostname: str) -> bool:
    """As the URL parser gives it, which leaves no other name that ends in a number."""
    return hostname.startswith("[") or hostname.rpartition(".")[2].isdecimal()


def without_credentials(url: str) -> str:
    return re.sub(CREDENTIALS, r"\1", url) if "@" in url else url


def ascii_url(url: str) -> str:
    """The same address as a browser would send it, which every spreadsheet reads alike."""
    return url if url.isascii() else can_ada.parse(url).href


def suffix_name(suffix: str) -> str:
    """For readers: .de, or .рф (xn--p1ai), since not every font has every script."""
    try:
        written = suffix.encode().decode("idna")
    except UnicodeError:
        written = suffix
    return f".{suffix}" if written == suffix else f".{written} ({suffix})"
