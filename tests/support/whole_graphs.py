"""Random domain graphs, their ingestion, and their figures by brute force."""

from collections import Counter
from random import Random
from typing import NamedTuple

from ingest.kinds.domain_graph.request import DomainGraphRequest
from tests.support.domain_graphs import NEWEST, publish_domain_graph
from tests.support.in_process import ask, work_on

SUFFIXES = ["com", "com", "com", "de", "co.uk", "org.uk", "xn--p1ai", "cy"]
HUB = "facebook.com"


class WholeGraph(NamedTuple):
    by_harmonic: list[str]
    links: set[tuple[str, str]]
    by_pagerank: list[str]

    def publish(self, stand_in, release=NEWEST):
        publish_domain_graph(stand_in, *self, release)

    def rank(self, domain):
        return self.by_harmonic.index(domain) + 1

    def neighbours(self, domain, end, suffix=""):
        """`end` is the domain's own, source or target."""
        found = {link[end == "source"] for link in self.links if link[end == "target"] == domain}
        return [one for one in self.by_harmonic if one in found and (not suffix or f".{one}".endswith(f".{suffix}"))]

    def degrees(self, direction):
        counts = Counter(link[direction == "in"] for link in self.links)
        return {domain: counts[domain] for domain in self.by_harmonic}


def random_whole_graph(seed, domains=150, links=1500):
    """Two seeds share about four fifths of their domains, and of their links."""
    common, own = Random(0), Random(seed)
    # "-" sorts before ".", and one name is the start of another.
    names = [f"s{number // 2}{'-shop' * (number % 2)}.{common.choice(SUFFIXES)}" for number in range(domains)]
    weights = [common.paretovariate(1) for _ in names]
    pairs = [*zip(common.choices(names[::2], k=links), common.choices(names, weights, k=links), strict=True)]
    pairs += [(name, HUB) for name in names] + [(HUB, name) for name in names[::2]]
    kept = [HUB, *own.sample(names, 9 * domains // 10)]
    chosen = {pair for pair in pairs if own.random() < 0.9 and pair[0] != pair[1] and {*pair} <= {*kept}}
    return WholeGraph(kept, chosen, own.sample(kept, len(kept)))


def add_whole_graph(name, release="latest"):
    return ask(name, DomainGraphRequest(release), public=True)


def ingest_whole_graph(name, stand_in, graph, release=NEWEST):
    graph.publish(stand_in, release)
    return work_on(add_whole_graph(name, release))
