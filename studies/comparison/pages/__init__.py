"""The page that sets datasets side by side."""

from studies.comparison.pages.compare import compare
from studies.pages.declaration import Pages, Tab
from studies.pages.routes import page_route

PAGES = Pages([page_route("compare/", compare, "compare")], [Tab("Compare", "compare")])
