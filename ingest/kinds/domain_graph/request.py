from dataclasses import dataclass
from functools import partial
from typing import Self

from ingest.commoncrawl.domain_graphs import choose_release, domain_file
from ingest.errors import at_field
from ingest.formats.plurals import counted
from ingest.formats.web_graph.lines import DOMAIN_VERTICES, EDGES, parse, parse_ranks
from ingest.kinds.domain_graph.held import Held
from ingest.kinds.domain_graph.plan import DomainGraphPlan
from ingest.kinds.fields import offer_releases, release_field
from ingest.kinds.offers import Offer, Question, Wait
from ingest.kinds.probes import RELEASES, Probe, Trial
from ingest.kinds.requests import Asking, Option, Request, RequestForm
from ingest.models import Dataset


def _start_of_each_file(trial: Trial) -> str:
    release, notices = choose_release(trial.catalogue, "latest")
    domains = trial.first_lines(domain_file(release.id, "vertices"), partial(parse, lines=DOMAIN_VERTICES))
    links = trial.first_lines(domain_file(release.id, "edges"), partial(parse, lines=EDGES))
    ranks = trial.first_lines(domain_file(release.id, "ranks"), parse_ranks)
    read = f"{counted(domains, 'domain')}, {counted(links, 'link')} and {counted(ranks, 'rank')}"
    return " ".join([*notices, f"{read} of {release.id} were read."])


@dataclass(frozen=True)
class DomainGraphRequest(Request):
    named_by, foremost = ("domaingraph",), ("release",)
    usage = "A domain graph is read whole, so --domaingraph takes only --public."
    title, default_name, adds_own_data = "Every domain and its links", "domains", False
    introduction = (
        "Common Crawl publishes the links between all the domains that it saw, with their ranks. This keeps them, so "
        "that any domain can be looked up. With a second release under another name, its page shows what changed."
    )
    offer = Offer(
        "Who links to any domain, whom it links to, and how it ranks among all that Common Crawl saw.",
        [Question.DOMAIN],
        Wait.HOURS,
        download="10 to 26 GB. For a while it needs four times that in disk, and 4 GB of memory",
        time="Half an hour to an hour and a half",
        command="ingest domains --domaingraph latest --public",
        button="Index every domain",
        place=4,
        finds={"domain": ""},
    )
    probes = (RELEASES, Probe("The graph of domains", _start_of_each_file))

    release: str = release_field(
        Option("--domaingraph", "Keep every domain and link of this release, or 'latest'.", metavar="RELEASE"),
        "Release",
    )

    @at_field("release")
    def plan(self, asking: Asking) -> DomainGraphPlan:
        return DomainGraphPlan(asking, self.release)

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        return cls(Held.by(dataset).release.id)

    @classmethod
    def prepare_form(cls, form: RequestForm, asking: Asking) -> None:
        offer_releases(form, asking)
