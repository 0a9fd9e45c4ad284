"""The page that sets datasets side by side."""

from studies.pages.declaration import Pages, Tab
from studies.pages.page import page_route
from studies.series.pages.compare import compare

PAGES = Pages([page_route("compare/", compare, "compare")], [Tab("Compare", "compare")])
