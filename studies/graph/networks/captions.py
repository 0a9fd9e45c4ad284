"""What the networks show, in words."""

from studies.graph.limits import NETWORK_LINKS
from studies.graph.networks.colouring import Colouring
from studies.models import Study
from studies.tables.formatting import DRAWN, counted, sentences

_CLEAR_MODULARITY = 0.3  # the usual mark of a division that is worth reading


def describe_network(study: Study, colouring: Colouring) -> str:
    if not (study.network and (sites := study.network["sites"])):
        return "The leading sites of the largest sample."
    sample, drawn = f"a sample of {counted(study.size_list[-1], 'file')}", len(study.network["links"])
    if study.is_first_edition:
        chosen = f"The top {counted(len(sites), 'site')} of {sample}, ranked and sized by PageRank."
        limit = f"{DRAWN} {drawn:,} links, those between the highest ranked." if drawn == NETWORK_LINKS else ""
    else:
        chosen = f"{counted(len(sites), 'connected site')} from the largest communities of {sample}, sized by PageRank."
        among = study.network["links_among_sites"]
        limit = f"{DRAWN} {drawn:,} of {among:,} links, first those within a community." if drawn < among else ""
    links = "Only links among these sites are drawn. An arrow points to the linked site."
    return sentences(chosen, limit, links, colouring.in_words)


def describe_communities(study: Study) -> str:
    if study.is_first_edition or not study.network or (modularity := study.network["modularity"]) is None:
        return ""
    sites = f"{'' if study.network['is_whole'] else 'best linked '}{study.level}s"
    found = (
        f"The {study.network['members']:,} {sites} of {counted(study.size_list[-1], 'file')} fall "
        f"into {counted(study.network['communities'], 'community', 'communities')}, with a modularity of "
        f"{modularity:.2f}."
    )
    weak = f"Below {_CLEAR_MODULARITY} that is a weak division." if modularity < _CLEAR_MODULARITY else ""
    return sentences(found, weak)
