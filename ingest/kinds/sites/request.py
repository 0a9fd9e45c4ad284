from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from django import forms

from ingest.declared import declare
from ingest.formats.dataset_names import MAX_NAME_LENGTH
from ingest.formats.site_lists import ListColumns
from ingest.kinds import criteria_fields, fields
from ingest.kinds.crawl_series import CrawlRequest, member_name
from ingest.kinds.offers import Offer, Question, Wait
from ingest.kinds.requests import Asking, IncompleteError, Option, RequestForm
from ingest.kinds.sites.plan import DEFAULT_PAGES_PER_SITE, DEFAULT_SITES, SitePlan
from ingest.kinds.sites.probes import PROBES
from ingest.models import Dataset, KeptColumns, SiteChoice
from ingest.recipes.inputs import ShardEntry

_ROOM_BEFORE_A_CRAWL = MAX_NAME_LENGTH - len("-2025-47")


@dataclass(frozen=True)
class SitesRequest(CrawlRequest):
    named_by, needs = ("language", "suffix", "domains", "sites", "top", "pages_per_site", "home_page"), ("crawl",)
    usage = (
        "Sites are chosen from a crawl, so give --crawl, and no files. To narrow a dataset of files, use "
        "`crawl-atlas slice`."
    )
    title, default_name, adds_own_data = "My language or my sites", "my-sites", False
    introduction = (
        "This fetches a few pages of each site from Common Crawl. Give a language, a suffix or a list of domains. "
        "If you give several, a site must match them all. Sites are looked up in the crawl's index, block by block, "
        "and their languages in its directory, which lists the language of every host."
    )
    offer = Offer(
        "Whom they link to and which JavaScript they load, from a few pages of each site in a language, under an "
        "ending such as gov.uk, or on your list.",
        [Question.LINKS, Question.SHARING, Question.SCRIPTS],
        Wait.MINUTES,
        download="About 0.5 GB for 1,000 sites, and 1 GB more to know their languages",
        time="About 12 minutes, and 6 more for the languages. For a crawl before 2026, 37 and 30",
        command="ingest welsh --crawl latest --language Welsh",
        button="Choose sites",
        place=2,
        finds={
            "language": "ingest mine --crawl latest --language {}",
            "suffix": "ingest mine --crawl latest --suffix {}",
            "domain": "ingest mine --crawl latest --domains FILE",
        },
    )
    probes = PROBES
    foremost = ("language", "suffix", "domains", "list_file", "skip_bad_lines", "sites", "top")
    prepare_form = staticmethod(fields.offer_crawls)

    kind: str = declare("", option=fields.FORMAT)
    language: str | None = criteria_fields.language_field()
    suffix: str | None = criteria_fields.suffix_field()
    domains: list[str] | None = criteria_fields.domains_field()
    list_file: object = criteria_fields.list_file_field()
    skip_bad_lines: bool = criteria_fields.skip_bad_lines_field()
    columns: ListColumns | None = None  # of the list. With none, the dataset keeps its own.
    sites: int | None = declare(
        None,
        forms.IntegerField(
            required=False,
            help_text=f"How many to draw: by default {DEFAULT_SITES:,}, or all of a list. You can raise it later.",
        ),
        option=Option(
            "--sites", f"How many sites to choose: {DEFAULT_SITES:,}, or all of a list.", metavar="N", type=int
        ),
    )
    top: int | None = declare(
        None,
        forms.IntegerField(
            required=False,
            label="Or the best ranked",
            help_text="How many, in place of a draw. They come from Common Crawl's top million domains.",
        ),
        option=Option(
            "--top",
            "Choose the N best-ranked sites that pass the other filters, and keep the ranks.",
            metavar="N",
            type=int,
        ),
    )
    release: str | None = fields.text_field(
        60,
        "The release of the domain graph that ranks them. By default, the nearest to the crawl.",
        Option("--release", "With --top, the release that ranks them. By default, the nearest.", metavar="ID"),
        label="Ranks from",
    )
    pages_per_site: int | None = declare(
        None,
        forms.IntegerField(required=False, initial=DEFAULT_PAGES_PER_SITE),
        option=Option(
            "--pages-per-site", f"The most pages of each site: {DEFAULT_PAGES_PER_SITE}.", metavar="K", type=int
        ),
    )
    seed: int | None = fields.seed_field("pages")
    detector: str = declare("", option=fields.DETECTOR)
    home_page: bool = declare(
        False,
        forms.BooleanField(
            required=False,
            label="Home page first",
            help_text="Each site's home page is one of its pages, if the crawl has it. Several crawls always do this.",
        ),
        option=Option("--home-page", "Each site's home page comes first among its pages.", action="store_true"),
    )
    drawn_from: str = ""  # the crawl of the dataset of its series whose sites it takes

    def plan(self, asking: Asking) -> SitePlan:
        return SitePlan(self, asking)

    def across(self, crawls: Mapping[str, str], asking: Asking) -> dict[str, Self]:
        """The newest draws the sites, unless another has: a series that gains a later crawl keeps its sites."""
        drawn = SiteChoice.objects.filter(dataset__name__in=crawls, drawn_from="", candidates__gt=0)
        leader = max(drawn.values_list("dataset__name", flat=True), default=max(crawls))
        leading = replace(self, crawl=crawls[leader], crawls="", home_page=True, drawn_from="")
        plan = leading.plan(replace(asking, name=leader))  # which settles what was left open
        same = replace(leading, pages_per_site=plan.pages_per_site, seed=plan.seed)
        same = replace(same, top=plan.sites) if plan.is_ranked else replace(same, sites=plan.sites)
        following = {name: replace(same, crawl=crawls[name], drawn_from=plan.crawl) for name in crawls}
        del following[leader]
        return {leader: leading, **following}

    def as_data(self) -> dict[str, object]:
        return super().as_data() | ({"drawn_from": self.drawn_from} if self.drawn_from else {})

    @classmethod
    def commands(cls, name: str, values: Mapping[str, Any], files: Sequence[ShardEntry]) -> list[list[str]]:
        if not (drawn_from := values.get("drawn_from")):
            return super().commands(name, values, files)
        crawl, series = str(values.get("crawl")), name[:_ROOM_BEFORE_A_CRAWL]
        drawing = super().commands(member_name(series, str(drawn_from)), {**values, "crawl": drawn_from}, files)
        both = super().commands(series, {**values, "crawl": f"{crawl},{drawn_from}"}, files)
        return both if crawl < str(drawn_from) else drawing + both

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        choice = dataset.site_choice
        criteria = {name: value for name, value in choice.criteria.items() if value}
        sizes = {"top" if choice.ranked_by_id else "sites": choice.sites, "pages_per_site": choice.pages_per_site}
        ways = {"detector": dataset.detector, "home_page": choice.home_page, "drawn_from": choice.drawn_from}
        return cls.of_values(
            {"crawl": dataset.crawl, "seed": dataset.seed, "release": choice.ranked_by_id} | ways | criteria | sizes
        )

    @classmethod
    def is_meant(cls, given: Mapping[str, Any], asking: Asking) -> bool:
        return super().is_meant(given, asking) or _resumes(given, asking)

    @classmethod
    def from_command(cls, given: Mapping[str, Any], asking: Asking) -> Self:
        if _resumes(given, asking):
            return replace(cls.of(asking.find_dataset()), **given)
        return replace(super().from_command(given, asking), **criteria_fields.listed_in_command(given, asking))

    @classmethod
    def initial_for(cls, dataset: Dataset) -> dict[str, Any]:
        if not hasattr(dataset, "site_choice"):
            return {}
        asked = cls.of(dataset)
        listed = {"domains": KeptColumns.of(dataset).as_text(asked.domains), "sites": None} if asked.domains else {}
        return {"name": dataset.name, **asked.as_data(), **listed}

    @classmethod
    def from_form(cls, form: RequestForm, asking: Asking) -> Self:
        request = replace(super().from_form(form, asking), **criteria_fields.listed_in_form(form, asking))
        if not (request.language or request.suffix or request.domains or request.sites or request.top):
            raise IncompleteError(
                "Give a language, a suffix, a list of domains or a number of sites.",
                hint="Give a language, a suffix or a list, to see what it will cost.",
            )
        return request


def _resumes(given: Mapping[str, Any], asking: Asking) -> bool:
    """The command names a dataset of chosen sites, and asks for nothing else."""
    return given.keys() <= {"detector"} and SiteChoice.objects.filter(dataset__name=asking.name).exists()
