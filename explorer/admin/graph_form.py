"""Starting the ingestion of a web graph from the admin."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from django import forms

from explorer.admin.start_form import CATALOGUE, StartForm
from ingest.commoncrawl.web_graphs import GraphPlan, plan_graph
from ingest.datasets.ingestion import Ingestion
from ingest.errors import InputError
from ingest.models import Dataset


class GraphForm(StartForm):
    title = "Count a web graph"
    introduction = (
        "This gives the links between languages, and between top-level domains, over every host that Common Crawl saw."
    )

    release = forms.CharField(max_length=60, help_text="Each joins the links of three crawls.")
    crawl = forms.CharField(
        required=False,
        max_length=40,
        label="Languages from",
        help_text="A crawl's id. By default, the newest crawl of the release.",
    )

    def __init__(self, data: Mapping[str, Any] | None, initial: dict[str, Any], files: Any = None) -> None:
        super().__init__(data, initial={"release": "latest"} | initial)
        with suppress(InputError):  # the estimate says why there is no list
            choices = [("latest", "The latest"), *((one.id, one.id) for one in CATALOGUE.releases())]
            self.fields["release"].widget = forms.Select(choices=choices)

    def estimate(self) -> dict[str, object]:
        return {"plan": self._plan().in_words()}

    def _add(self, ingestion: Ingestion) -> Dataset:
        return ingestion.add_graph(self._plan(), CATALOGUE)

    def _plan(self) -> GraphPlan:
        values = self._values
        return plan_graph(CATALOGUE, values.get("name", ""), values.get("release", "latest"), values.get("crawl"))
