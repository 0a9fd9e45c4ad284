"""One request of several crawls: which crawls are meant, the dataset that each becomes, and what all of them cost."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from django import forms
from django.template.defaultfilters import filesizeformat

from ingest.commoncrawl.catalogue import CRAWL_PREFIX, Catalogue
from ingest.commoncrawl.costs import describe_duration
from ingest.errors import InputError, at_field, refusal_at
from ingest.formats.dataset_names import MAX_DATASETS, MAX_NAME_LENGTH
from ingest.formats.plurals import counted
from ingest.kinds.fields import crawl_field
from ingest.kinds.requests import Asking, Plan, Request
from ingest.models import Dataset
from ingest.models.datasets import check_name

_YEARS = re.compile(r"([0-9]{4})(?:\s*\.\.\s*([0-9]{4}))?")
_SEVERAL = forms.CharField(
    required=False,
    max_length=300,
    label="Or several crawls",
    help_text="For a trend. 2021..2025 takes the last crawl of each year, or give ids with commas. Each crawl becomes "
    "a dataset, whose name ends in its year and week.",
)


@dataclass(frozen=True)
class CrawlRequest(Request):
    """One that can be put to any crawl, and so to several. Its plan gives an `effort`."""

    crawl: str = crawl_field()
    crawls: str = field(default="", kw_only=True, metadata={"form": _SEVERAL})  # a form's `crawl` is a list

    def across(self, crawls: Mapping[str, str], asking: Asking) -> dict[str, Self]:
        """From each dataset's crawl, newest first, to its request, in the order in which to queue them."""
        return {name: replace(self, crawl=crawl, crawls="") for name, crawl in crawls.items()}


def names_several(text: str) -> bool:
    return "," in text or ".." in text


def is_series(request: Request) -> bool:
    return isinstance(request, CrawlRequest) and bool(request.crawls or names_several(request.crawl))


def split(request: Request, asking: Asking) -> dict[str, Request]:
    """By the name of its dataset, the request of each crawl."""
    if not (isinstance(request, CrawlRequest) and is_series(request)):
        return {asking.name: request}
    return dict(request.across(crawls_by_name(request.crawls or request.crawl, asking), asking))


def crawls_by_name(text: str, asking: Asking) -> dict[str, str]:
    """The datasets of a series, newest first."""
    check_name(asking.name)
    crawls = _as_first_meant(text, asking)
    if len(crawls) > MAX_DATASETS:
        raise refusal_at("crawls", f"That is {len(crawls)} crawls, and a trend has at most {MAX_DATASETS}.")
    named = {member_name(asking.name, crawl): crawl for crawl in reversed(crawls)}
    if (excess := len(longest := max(named, key=len)) - MAX_NAME_LENGTH) > 0:
        room = len(asking.name) - excess
        raise InputError(f"{longest} would be too long for a name. Before a crawl, it has room for {room} characters.")
    for dataset in Dataset.objects.filter(name__in=named):
        if dataset.crawl != named[dataset.name]:
            raise InputError(f"The name {dataset} is taken, by other data than {named[dataset.name]}. Choose another.")
    return named


def member_name(series: str, crawl: str) -> str:
    return f"{series}-{crawl.removeprefix(CRAWL_PREFIX)}"


def members(series: str) -> list[Dataset]:
    """Oldest first. Their names are all that makes them a series."""
    named = Dataset.objects.filter(name__startswith=f"{series}-").order_by("crawl")
    return [dataset for dataset in named if dataset.name == member_name(series, dataset.crawl)]


def series_name(dataset: Dataset) -> str:
    """Its own name, less any crawl at the end."""
    return dataset.name.removesuffix(member_name("", dataset.crawl))


def series_of(dataset: Dataset) -> str:
    """The name of its series. Empty if it stands alone."""
    series = series_name(dataset)
    return series if series != dataset.name and len(members(series)) > 1 else ""


def describe_cost(plans: Mapping[str, Plan]) -> list[str]:
    """Of the plans of a series, by their datasets' names."""
    efforts = {name: plans[name].effort() for name in sorted(plans)}
    size, seconds = sum(one.size for one in efforts.values()), sum(one.seconds for one in efforts.values())
    total = f"In all, expect up to about {filesizeformat(size)} and {describe_duration(seconds)}."
    return [
        f"This asks the same of {counted(len(plans), 'crawl')}:",
        *(f"{name}: {effort.what}" for name, effort in efforts.items()),
        total if size else "All of that has been read, so nothing will be downloaded.",
        *dict.fromkeys(remark for effort in efforts.values() for remark in effort.remarks),
    ]


@at_field("crawls")
def _as_first_meant(text: str, asking: Asking) -> list[str]:
    """A year's last crawl, and the latest, move on. The same command must still resume what it began."""
    items = [item for item in map(str.strip, text.split(",")) if item]
    if not items:
        raise InputError(f"{text[:80]!r} names no crawl. Give years, as in 2021..2025, or ids with commas.")
    by_item = {item: _crawls_of(item, asking.catalogue) for item in items}
    *earlier, newest = sorted({crawl for crawls in by_item.values() for crawl in crawls})
    held = [dataset.crawl for dataset in members(asking.name)]
    is_latest = "latest" in map(str.lower, items)
    after = max(earlier, default="") if is_latest else f"{CRAWL_PREFIX}{_year_of(newest)}"
    if newest not in map(str.upper, items) and set(earlier) <= set(held):
        newest = max((crawl for crawl in held if after < crawl <= newest), default=newest)
    return [*earlier, newest]


def _crawls_of(item: str, catalogue: Catalogue) -> list[str]:
    if not (years := _YEARS.fullmatch(item)):
        if ".." in item:
            raise InputError(f"{item[:80]!r} is no range of years. Give one such as 2021..2025, or ids with commas.")
        return [catalogue.crawl_id(item, "wat")]
    first, last = int(years[1]), int(years[2] or years[1])
    if first > last:
        raise InputError(f"{item} runs backwards. Give the earlier year first: {last}..{first}.")
    lasts = {_year_of(crawl): crawl for crawl in sorted(one.id for one in catalogue.crawls())}
    if lacking := [year for year in range(first, last + 1) if year not in lasts]:
        raise InputError(f"There is no crawl of {lacking[0]}. The crawls run from {min(lasts)} to {max(lasts)}.")
    return [lasts[year] for year in range(first, last + 1)]


def _year_of(crawl: str) -> int:
    return int(crawl.removeprefix(CRAWL_PREFIX)[:4])
