"""Starting the ingestion of a web graph from the admin."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, ClassVar

from django import forms

from explorer.admin.start_form import CATALOGUE, StartForm
from explorer.web.ways import WEB
from ingest.commoncrawl.web_graphs import GraphPlan, plan_graph
from ingest.datasets.ingestion import Ingestion
from ingest.errors import InputError
from ingest.models import Dataset


class GraphForm(StartForm):
    title = WEB.title
    introduction = (
        "Common Crawl publishes the links between all the hosts that it saw as a web graph. This counts those between "
        "languages, and between endings such as .de and .fr. The languages come from a crawl's directory of hosts."
    )
    default_name = "web"
    seldom_changed = ("release", "crawl")
    defaults: ClassVar = {"release": "latest"}

    release = forms.CharField(max_length=60, label="Web graph", help_text="Each joins the links of three crawls.")
    crawl = forms.CharField(
        required=False,
        max_length=40,
        label="Languages from",
        help_text="The id of a crawl, such as CC-MAIN-2025-47. By default, the newest crawl of the web graph.",
    )

    def __init__(self, data: Mapping[str, Any] | None, initial: dict[str, Any], files: Any = None) -> None:
        super().__init__(data, initial, files)
        with suppress(InputError):  # the estimate says why there is no list
            choices = [("latest", "The latest"), *((one.id, one.id) for one in CATALOGUE.releases())]
            self.fields["release"].widget = forms.Select(choices=choices)

    def estimate(self) -> list[str]:
        return self._plan().in_words()

    def _add(self, ingestion: Ingestion) -> Dataset:
        return ingestion.add_graph(self._plan(), CATALOGUE)

    def _plan(self) -> GraphPlan:
        values = self._values
        return plan_graph(CATALOGUE, values.get("name", ""), values.get("release", "latest"), values.get("crawl"))
