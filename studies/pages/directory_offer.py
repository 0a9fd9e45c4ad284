"""What a page says where a dataset lacks a language directory."""

from typing import NamedTuple

from ingest.commoncrawl.columnar_index import crawl_to_offer, describe_offer
from ingest.kinds.interface import Action
from studies.pages.rights import may_write
from studies.pages.visits import Visit


class DirectoryOffer(NamedTuple):
    crawl: str
    text: str  # for those who may add it


def directory_offer(visit: Visit) -> DirectoryOffer | None:
    build = visit.build
    is_open = build.exists and not build.pinned and Action.ADD_DIRECTORY not in build.kind.refusals
    if not (is_open and (crawl := crawl_to_offer(build.dataset))):
        return None
    return DirectoryOffer(crawl, describe_offer(crawl) if may_write(visit.request, build.dataset) else "")
