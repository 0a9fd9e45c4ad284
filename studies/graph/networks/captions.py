"""What the networks show, in words."""

from studies.builds.runs import NAMED_COMMUNITIES, Run
from studies.graph.limits import NETWORK_LINKS
from studies.graph.networks.colouring import Colouring
from studies.tables.formatting import DRAWN, counted, sentences

_CLEAR_MODULARITY = 0.3  # the usual mark of a division that is worth reading


def describe_network(run: Run, colouring: Colouring) -> str:
    if not (run.network and (sites := run.network["sites"])):
        return "The leading sites of the largest sample."
    sample, drawn = f"a sample of {counted(run.sizes[-1], 'file')}", len(run.network["links"])
    if NAMED_COMMUNITIES in run.lacks:
        chosen = f"The top {counted(len(sites), 'site')} of {sample}, ranked and sized by PageRank."
        limit = f"{DRAWN} {drawn:,} links, those between the highest ranked." if drawn == NETWORK_LINKS else ""
    else:
        chosen = f"{counted(len(sites), 'connected site')} from the largest communities of {sample}, sized by PageRank."
        among = run.network["links_among_sites"]
        limit = f"{DRAWN} {drawn:,} of {among:,} links, first those within a community." if drawn < among else ""
    links = "Only links among these sites are drawn. An arrow points to the linked site."
    return sentences(chosen, limit, links, colouring.in_words)


def describe_communities(run: Run) -> str:
    if not run.network or (modularity := run.network.get("modularity")) is None:
        return ""
    sites = f"{'' if run.network['is_whole'] else 'best linked '}{run.level}s"
    found = (
        f"The {run.network['members']:,} {sites} of {counted(run.sizes[-1], 'file')} fall "
        f"into {counted(run.network['communities'], 'community', 'communities')}, with a modularity of "
        f"{modularity:.2f}."
    )
    weak = f"Below {_CLEAR_MODULARITY} that is a weak division." if modularity < _CLEAR_MODULARITY else ""
    return sentences(found, weak)
