"""The pages that set datasets side by side."""

from studies.builds.needs import Need
from studies.pages.declaration import Pages, Tab
from studies.pages.page import page_route
from studies.series.pages.compare import compare
from studies.series.pages.moves import moves, site_moves, sites_address
from studies.series.study import TOPICS

_HAS_A_TOPIC = Need("shares to compare", lambda build: any(build.has(topic.shown_with) for topic in TOPICS))

PAGES = Pages(
    [
        page_route("compare/", compare, "compare"),
        page_route("compare/moves/", moves, "moves"),
        page_route("compare/moves/sites/", site_moves, "site-moves"),
    ],
    [Tab("Compare", "compare", _HAS_A_TOPIC)],
    targets={"site-moves": sites_address},
)
