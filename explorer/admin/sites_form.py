"""Choosing sites of a crawl from the admin."""

from collections.abc import Mapping
from typing import Any, ClassVar

from django import forms

from explorer.admin.criteria_form import CriteriaForm
from explorer.admin.start_form import CATALOGUE, CRAWL_HELP
from explorer.web.ways import SITES
from ingest.commoncrawl.site_samples import DEFAULT_PAGES_PER_SITE, DEFAULT_SITES, SitePlan, plan_sites
from ingest.datasets.ingestion import Ingestion
from ingest.errors import InputError
from ingest.models import Dataset


class SitesForm(CriteriaForm):
    title = SITES.title
    introduction = (
        "This fetches a few pages of each site from Common Crawl. Give a language, a suffix or a list of domains. "
        "If you give several, a site must match them all. Sites are looked up in the crawl's index, block by block, "
        "and their languages in its directory, which lists the language of every host."
    )
    default_name = "my-sites"
    seldom_changed = ("crawl", "pages_per_site", "seed")
    defaults: ClassVar = {"pages_per_site": DEFAULT_PAGES_PER_SITE, "seed": 0}

    sites = forms.IntegerField(
        required=False,
        help_text=f"How many to draw: by default {DEFAULT_SITES:,}, or all of a list. You can raise it later.",
    )
    crawl = forms.CharField(max_length=40, help_text=CRAWL_HELP)
    pages_per_site = forms.IntegerField(required=False)
    seed = forms.IntegerField(required=False, help_text="Any number. The same seed draws the same pages.")

    def __init__(self, data: Mapping[str, Any] | None, initial: dict[str, Any], files: Any = None) -> None:
        super().__init__(data, initial, files)
        self.offer_crawls()

    @classmethod
    def initial_for(cls, dataset: Dataset) -> dict[str, Any]:
        if not dataset.is_of_chosen_sites:
            return {}
        choice = dataset.site_choice
        sizes = {"sites": None if choice.criteria["domains"] else choice.sites, "pages_per_site": choice.pages_per_site}
        return {
            "name": dataset.name,
            "crawl": dataset.crawl,
            "seed": dataset.seed,
            **sizes,
            **choice.criteria,
            "domains": "\n".join(choice.criteria["domains"]),
        }

    def estimate(self) -> list[str]:
        if not (self.criteria or self._values.get("sites")):
            return ["Give a language, a suffix or a list, to see what it will cost."]
        return [*self._plan().in_words(), *self.remarks]

    def _add(self, ingestion: Ingestion) -> Dataset:
        return ingestion.add_sites(self._plan(), CATALOGUE)

    def _plan(self) -> SitePlan:
        values = self._values
        if not (self.criteria or values.get("sites")):
            raise InputError("Give a language, a suffix, a list of domains or a number of sites.")
        sizes = values.get("sites"), values.get("pages_per_site")
        crawl = values.get("crawl") or "latest"
        return plan_sites(CATALOGUE, values.get("name", ""), crawl, self.criteria, *sizes, values.get("seed"))
