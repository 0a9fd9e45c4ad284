import networkx as nx
import numpy as np

from studies.graph.algorithms.digraph import Digraph
from tests.support.random_crawls import domain_of


def digraph(vertex_count, edges):
    sources, targets = np.array(list(edges), dtype=np.int32).reshape(-1, 2).T
    return Digraph(vertex_count, sources, targets)


def graph_of(crawl, shards, level="domain"):
    """By brute force, from a random crawl."""
    site = domain_of if level == "domain" else str
    graph = nx.DiGraph()
    for page in crawl:
        if page.shard in shards:
            graph.add_node(site(page.host), crawled=True)
            graph.add_edges_from((site(page.host), site(target)) for target in page.external_hosts)
    return graph
