from dataclasses import dataclass
from functools import partial
from typing import Self

from ingest.formats.plurals import counted
from ingest.formats.web_graph.lines import EDGES, VERTICES, parse
from ingest.kinds.directory_probe import DIRECTORY
from ingest.kinds.fields import CRAWL, offer_releases, release_field, text_field
from ingest.kinds.offers import Offer, Question, Wait
from ingest.kinds.probes import RELEASES, Probe, Trial
from ingest.kinds.requests import Asking, Option, Request, RequestForm
from ingest.kinds.web_graph.plan import GraphPlan, whole_list
from ingest.models import Dataset
from ingest.sources.source import Source

_CRAWL_HELP = "The id of a crawl, such as CC-MAIN-2025-47. By default, the newest crawl of the web graph."


def _start_of_each_list(trial: Trial) -> str:
    release = trial.catalogue.host_graph("latest").id
    parts = (Source.in_common_crawl(whole_list(trial.fresh, release, kind)[0]) for kind in ("vertices", "edges"))
    hosts, links = map(trial.first_lines, parts, (partial(parse, lines=VERTICES), partial(parse, lines=EDGES)))
    return f"{counted(hosts, 'host')} and {counted(links, 'link')} of {release} were read."


@dataclass(frozen=True)
class GraphRequest(Request):
    named_by = ("webgraph",)
    usage = "A web graph is read whole, so --webgraph takes only --crawl and --public."
    title, default_name, adds_own_data = "The whole web", "web", False
    introduction = (
        "Common Crawl publishes the links between all the hosts that it saw as a web graph. This counts those between "
        "languages, and between endings such as .de and .fr. The languages come from a crawl's directory of hosts."
    )
    offer = Offer(
        "The links between all languages, and between endings such as .de and .fr, over every site that Common Crawl "
        "saw.",
        [Question.LINKS, Question.SHARING, Question.SIZES],
        Wait.HOURS,
        download="15 to 60 GB. For a while it needs twice that in disk, and 7 to 9 GB of memory",
        time="One to three hours",
        command="ingest web --webgraph latest --public",
        button="Count the whole web",
        place=3,
        finds={"language": "", "suffix": ""},
    )
    probes = (RELEASES, Probe("The graph of hosts", _start_of_each_list), DIRECTORY)

    release: str = release_field(
        Option("--webgraph", "Count this web graph of Common Crawl, or 'latest'.", metavar="RELEASE"), "Web graph"
    )
    crawl: str | None = text_field(40, _CRAWL_HELP, CRAWL, label="Languages from")

    def plan(self, asking: Asking) -> GraphPlan:
        return GraphPlan(asking, self.release, self.crawl)

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        return cls(dataset.particulars["id"], dataset.directory.crawl if dataset.directory else "")

    @classmethod
    def prepare_form(cls, form: RequestForm, asking: Asking) -> None:
        offer_releases(form, asking)
