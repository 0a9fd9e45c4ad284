"""Choosing sites of a crawl from the admin."""

from collections.abc import Mapping
from typing import Any

from django import forms

from explorer.admin.criteria_form import CriteriaForm, as_fields
from explorer.admin.start_form import CATALOGUE
from ingest.commoncrawl.site_samples import DEFAULT_PAGES_PER_SITE, DEFAULT_SITES, SitePlan, plan_sites
from ingest.datasets.ingestion import Ingestion
from ingest.errors import InputError
from ingest.models import Dataset


class SitesForm(CriteriaForm):
    title = "Choose sites"
    introduction = "This reads a few pages from each of the sites that pass all the filters that you fill in."

    crawl = forms.CharField(max_length=40)
    sites = forms.IntegerField(
        required=False, help_text=f"By default {DEFAULT_SITES:,}, or all of a list. Raising it later keeps those read."
    )
    pages_per_site = forms.IntegerField(required=False)
    seed = forms.IntegerField(required=False, help_text="The same seed draws the same pages.")

    def __init__(self, data: Mapping[str, Any] | None, initial: dict[str, Any], files: Any = None) -> None:
        super().__init__(data, {"pages_per_site": DEFAULT_PAGES_PER_SITE, "seed": 0} | initial, files)
        self.offer_crawls(optional=False)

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
            **as_fields(choice.criteria),
        }

    def estimate(self) -> dict[str, object]:
        if not (self.criteria or self._values.get("sites")):
            return {"plan": ["Give a language, a suffix or a list, to see what it will cost."]}
        return {"plan": [*self._plan().in_words(), *self.remarks]}

    def _add(self, ingestion: Ingestion) -> Dataset:
        return ingestion.add_sites(self._plan(), CATALOGUE)

    def _plan(self) -> SitePlan:
        values = self._values
        if not (self.criteria or values.get("sites")):
            raise InputError("Give a language, a suffix, a list of domains or a number of sites.")
        sizes = values.get("sites"), values.get("pages_per_site")
        crawl = values.get("crawl") or "latest"
        return plan_sites(CATALOGUE, values.get("name", ""), crawl, self.criteria, *sizes, values.get("seed"))
