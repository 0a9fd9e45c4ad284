"""The files of a release's domain graph, and which releases have them. One is listed before they exist."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import NamedTuple

from ingest.commoncrawl.catalogue import MOST_TRIED, Catalogue, Release
from ingest.errors import InputError
from ingest.network.patience import PersonPatience
from ingest.recipes.dates import month_of_crawls
from ingest.sources.source import Source

FILES = ("vertices", "edges", "ranks")

_EARLY = "cc-main-2017-"  # these releases may name their files otherwise


class Chosen(NamedTuple):
    release: Release
    notices: list[str]  # a sentence for each release that was passed over


def domain_file(release: str, file: str) -> Source:
    return Source.in_common_crawl(f"projects/hyperlinkgraph/{release}/domain/{release}-domain-{file}.txt.gz")


def choose_release(
    catalogue: Catalogue,
    wanted: str,
    files: Sequence[str] = FILES,
    *,
    near: str | None = None,
    is_stored: Callable[[Release], bool] = lambda release: False,
) -> Chosen:
    """A release that has these files. For "latest", it is the newest, or the nearest to the date `near`."""
    if wanted.strip().lower() != "latest":
        candidates = [catalogue.release(wanted)]
    else:
        in_order = sorted(catalogue.releases(), key=lambda one: (one.id.startswith(_EARLY), _days_between(one, near)))
        candidates = in_order[:MOST_TRIED]
    lacks: list[str] = []
    for release in candidates:
        if is_stored(release) or not (lacking := _first_lacking(catalogue, release, files)):
            return Chosen(release, [f"{lack}, so {release.id} is used." for lack in lacks])
        lacks.append(f"Common Crawl lists {release.id}, but does not serve its file of domain {lacking}")
    advice = "A new release gets its domain files some days later. Name another, or try again then."
    if candidates[0].id.startswith(_EARLY):
        advice = "The releases of 2017 have another layout. Name a later one."
    raise InputError(f"{'. '.join(lacks)}. {advice}")


def _first_lacking(catalogue: Catalogue, release: Release, files: Sequence[str]) -> str | None:
    others = [domain_file(other.id, files[0]) for other in catalogue.releases() if other.id != release.id]
    witnesses = [Source.in_common_crawl(f"crawl-data/{release.crawls[0]}/warc.paths.gz"), *others[:1]]
    for file in files:
        source = domain_file(release.id, file)
        if not source.exists(witnesses, PersonPatience(source.name, catalogue.patience)):
            return file
    return None


def _days_between(release: Release, day: str | None) -> float:
    """A `day` may be only a month, or a year."""
    if not day:
        return 0
    if not (month := month_of_crawls(" ".join(release.crawls))):
        return float("inf")
    middle = day + "-07-15"[len(day) - 4 :]
    return abs((date.fromisoformat(f"{month}-15") - date.fromisoformat(middle)).days)
