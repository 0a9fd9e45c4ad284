"""What a page says where a dataset lacks a language directory."""

from typing import NamedTuple

from explorer.rights import may_write
from explorer.web.visits import Visit
from ingest.commoncrawl.columnar_index import crawl_to_offer, describe_offer

_ROUTES = {"dataset", "languages", "language", "pair"}


class DirectoryOffer(NamedTuple):
    crawl: str
    text: str  # for those who may add it


def directory_offer(visit: Visit) -> DirectoryOffer | None:
    build, route = visit.build, visit.request.resolver_match
    is_relevant = build.row and not build.pinned and route and route.url_name in _ROUTES
    if not (is_relevant and (crawl := crawl_to_offer(build.dataset))):
        return None
    return DirectoryOffer(crawl, describe_offer(crawl) if may_write(visit.request, build.dataset) else "")
